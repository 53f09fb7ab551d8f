scenario: 1
name: A crash of gateway leaves GameServers alone, and a crash of controller stops the gateway too
steps:
  - fault: {crash: gateway, for: 30s}
  - apply: ../manifests/web.yaml
  - apply: ../manifests/duel.yaml
  - expect: {ref: gs/duel, has: {status: {state: Ready}}}
  - request: {host: web, status: 404, throughout: 15s}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080], within: 20s}
  - fault: {crash: controller, for: 30s}
  - apply: ../manifests/cart.yaml
  - request: {host: cart, status: 404, throughout: 25s}
  - request: {host: cart, reaches: [10.0.1.1:7070]}
