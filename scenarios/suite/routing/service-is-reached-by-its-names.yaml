scenario: 1
name: A Service is reached by its names, on both listeners
steps:
  - apply: ../manifests/web.yaml
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - request: {host: web.default.svc, path: "/a/b?c=d", reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - request: {host: WEB.Default.svc, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - request: {host: web.default.svc, listener: external, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}
  - request: {host: web.master.svc, status: 404}
  - request: {host: website, status: 404}
  - request: {host: website, listener: external, status: 404}
