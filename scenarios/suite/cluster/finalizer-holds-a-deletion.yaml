scenario: 1
name: A finalizer holds a deletion, and generateName gives a name to bind
steps:
  - apply:
      apiVersion: v1
      kind: ConfigMap
      metadata: {generateName: rules-, finalizers: [example.com/keep]}
    as: rules
  - delete: {ref: cm/$rules}
  - expect: {ref: cm/$rules, has: {metadata: {deletionTimestamp: {$exists: true}}}, throughout: 3s}
  - patch: {ref: cm/$rules, merge: {metadata: {finalizers: null}}}
  - expect: {ref: cm/$rules, absent: true}
