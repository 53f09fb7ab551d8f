scenario: 1
name: A rollout just after an acknowledged Reserve leaves that server alone
steps:
  - apply: ../manifests/duel-fleet.yaml
  - expect: {ref: fleet/duel, has: {status: {readyReplicas: 2}}}
  - pick: {state: Ready}
    sdk: {server: $it, call: reserve, args: {seconds: 120}}
  - patch:
      ref: fleet/duel
      merge: {spec: {strategy: {type: Recreate}, template: {spec: {template: {spec: {containers: [{name: game, image: "duel:2"}]}}}}}}
  - expect: {ref: gs/$it, has: {status: {state: Reserved}}, throughout: 1m}
