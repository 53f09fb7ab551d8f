scenario: 1
name: A Schedule opens 90s before 18:00 in Paris, and outside its period is quiet
start: "2031-05-10T15:57:00Z"
steps:
  - apply: ../manifests/duel-fleet.yaml
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel}
      spec:
        fleetName: duel
        sync: {fixedInterval: {seconds: 10}}
        policy:
          type: Schedule
          schedule:
            activePeriod: {timezone: Europe/Paris, startCron: "0 18 * * sat", duration: 2m}
            policy: {type: Buffer, buffer: {bufferSize: 6, maxReplicas: 20}}
  - expect: {ref: fas/duel, has: {status: {ableToScale: true, desiredReplicas: 2, lastAppliedPolicy: ""}}, throughout: 85s}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 6}}, within: 15s}
  - advance: 1s
  - expect: {ref: fas/duel, has: {status: {lastAppliedPolicy: Schedule}}, throughout: 3m}
  - expect: {ref: fas/duel, has: {status: {ableToScale: true, lastAppliedPolicy: ""}}, within: 45s}
  - expect: {ref: fleet/duel, has: {spec: {replicas: 6}}, throughout: 1m}
  - expect: {ref: event, has: {type: Warning, involvedObject: {kind: FleetAutoscaler}}, count: 0}
