scenario: 1
name: A fault hits the nodes that match its selector, or so many of them
nodePools: [{name: games, count: 6, zones: [a, b]}]
steps:
  - fault: {drain: {selector: topology.kubernetes.io/zone=a}}
  - fault: {spot-reclaim: {selector: topology.kubernetes.io/zone=b, count: 2}}
  - expect: {ref: node, selector: topology.kubernetes.io/zone=a, has: {spec: {unschedulable: true}}, count: 3}
  - expect: {ref: node, selector: topology.kubernetes.io/zone=b, has: {spec: {unschedulable: false}}, count: 1, within: 35s}
