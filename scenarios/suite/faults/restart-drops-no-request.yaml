scenario: 1
name: A controller that restarts serves nothing until it has seen everything
# https://github.com/projectcontour/contour/issues/1280
steps:
  - apply: [../manifests/web.yaml, ../manifests/cart.yaml]
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080], throughout: 1m}
    background: true
  - fault: {crash: controller}
  - advance: 5s
  # The proxies connect to replicas that cannot list yet.
  - fault: {api-down: true, for: 20s}
  - fault: {crash: controller}
