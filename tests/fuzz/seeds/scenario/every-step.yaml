scenario: 1
start: "2031-01-01T00:00:00Z"
controller: [--gateway-namespace=shop, --max-port=7100]
nodes: [{name: a, labels: {zone: b}}]
games: [{image: x, readyAfter: never, exitAfter: 1m, exitCode: 1}]
steps:
  - {apply: {apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 80}]}}, as: s}
  - {patch: {ref: svc/$s, merge: {spec: {}}}, at: 1s, try: true}
  - {delete: {ref: pod/$it}, pick: {selector: [a=b], state: Ready}}
  - advance: 1s
  - expect: {ref: gs, count: {$gte: 1}, has: {status: {}}, within: 1s}
  - request: {host: s, reaches: ["[::1]:80"], headers: {a: b}}
  - sdk: {server: g, call: get-list, args: {name: l}}
  - allocate: {spec: {selectors: [{matchLabels: {a: b}}]}, times: 2}
  - load: {spec: {}, rate: 1, for: 1s}
  - fault: {crash: sidecar/g, afterWrites: 1, for: 1s}
  - locality: {node: a, files: {zone: b}}
