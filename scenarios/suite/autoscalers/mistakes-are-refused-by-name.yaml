scenario: 1
name: Each mistake in a policy or an annotation is refused with its place
steps:
  - apply:
      apiVersion: autoscaling.agones.dev/v1
      kind: FleetAutoscaler
      metadata: {name: duel}
      spec:
        fleetName: duel
        policy: &buffer {type: Buffer, buffer: {bufferSize: 1, maxReplicas: 20}}
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Webhook, webhook: {}}}]
      rejected: 'spec.policy.webhook: needs either url or service'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Webhook, webhook: {url: "http://a", service: {name: a, namespace: b}}}}]
      rejected: 'spec.policy.webhook.url: cannot stand beside service'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Webhook, webhook: {url: scaler/scale}}}]
      rejected: 'spec.policy.webhook.url: is not a URL'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Webhook, webhook: {service: {name: a}}}}]
      rejected: 'spec.policy.webhook.service.namespace: is missing'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Webhook, webhook: {url: "https://a", caBundle: aGVsbG8=}}}]
      rejected: 'spec.policy.webhook.caBundle: is not the base64 of certificates'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Webhook, webhook: {url: "https://a", cabundle: aGVsbG8=}}}]
      rejected: 'did you mean "caBundle"'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Schedule, schedule: {activePeriod: {timezone: Europe/Atlantis}, policy: *buffer}}}]
      rejected: 'activePeriod.timezone: "Europe/Atlantis" is not a time zone'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Schedule, schedule: {activePeriod: {startCron: "0 0 * * 7"}, policy: *buffer}}}]
      rejected: 'startCron: the weekday "7" is not from 0 to 6'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Schedule, schedule: {activePeriod: {startCron: "TZ=UTC 0 0 * * *"}, policy: *buffer}}}]
      rejected: 'startCron: names a zone'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Schedule, schedule: {activePeriod: {duration: 2d}, policy: *buffer}}}]
      rejected: 'spec.policy.schedule.activePeriod.duration'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Schedule, schedule: {between: {end: "2020-01-01T00:00:00Z"}, policy: *buffer}}}]
      rejected: 'spec.policy.schedule.between.end: is in the past'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Schedule, schedule: {between: {start: "2041-01-01T00:00:00Z", end: "2040-01-01T00:00:00Z"}, policy: *buffer}}}]
      rejected: 'end: is before start'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Schedule, schedule: {policy: {type: Buffer}}}}]
      rejected: 'spec.policy.schedule.policy.buffer: is missing'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Schedule, schedule: {policy: {type: Chain}}}}]
      rejected: 'spec.policy.schedule.policy.type: cannot be Chain inside a Schedule'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Chain, chain: []}}]
      rejected: 'spec.policy.chain: needs at least one entry'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Chain, chain: [{id: a}]}}]
      rejected: 'spec.policy.chain[0].type: is missing'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Chain, chain: [{type: Chain}]}}]
      rejected: 'cannot be Chain inside a Chain'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Chain, chain: [*buffer, {type: Wasm}]}}]
      rejected: 'spec.policy.chain[1].type: the policy "Wasm" is not supported'
  - patch:
      ref: fas/duel
      json: [{op: replace, path: /spec/policy, value: {type: Chain, chain: [{<<: *buffer, id: a}, {<<: *buffer, id: a}]}}]
      rejected: 'chain[1].id: is that of an earlier entry'
  - patch:
      ref: fas/duel
      merge: {metadata: {annotations: {scrim.dev/scale-up: now}}}
      rejected: 'scrim.dev/scale-up'
  - patch:
      ref: fas/duel
      merge: {metadata: {annotations: {scrim.dev/scale-down-delay: "600"}}}
      rejected: 'scrim.dev/scale-down-delay'
  - patch:
      ref: fas/duel
      merge: {metadata: {annotations: {scrim.dev/scale-down-delay: 25h}}}
      rejected: 'is above 24h'
  - patch:
      ref: fas/duel
      merge: {metadata: {annotations: {scrim.dev/scale-down-dealy: 5m}}}
      rejected: 'did you mean "scrim.dev/scale-down-delay"'
