scenario: 1
name: A terminated leader frees each Lease, the gateway's only after its stop delay
steps:
  - fault: {terminate: controller/0, for: 2m}
  # A Lease that ran out would pass after 15s.
  - expect: {ref: lease/scrim-controller-gameservers, has: {spec: {holderIdentity: controller/1}}, within: 3s}
  - expect: {ref: lease/scrim-controller, has: {spec: {holderIdentity: controller/0}}, throughout: 25s}
  - at: 30s
    expect: {ref: lease/scrim-controller, has: {spec: {holderIdentity: controller/1}}, within: 4s}
