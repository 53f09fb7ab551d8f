scenario: 1
name: A Service without endpoints gives 503, and holds no other up
# https://github.com/projectcontour/contour/issues/1091
steps:
  - apply:
      - {apiVersion: v1, kind: Service, metadata: {name: empty}, spec: {ports: [{port: 80}]}}
      - ../manifests/web.yaml
  - request: {host: empty, status: 503, within: 2s}
  - request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080], within: 2s}
