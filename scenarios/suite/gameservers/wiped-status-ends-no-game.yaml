scenario: 1
name: A server whose state is wiped runs on, and its game can still end it
steps:
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - patch: {ref: gs/duel, merge: {status: {state: null}}}
  - expect: {ref: gs/duel, has: {status: {state: null}}, throughout: 1m}
  - sdk: {server: duel, call: shutdown}
  - expect: {ref: gs/duel, absent: true}
