scenario: 1
name: The port in the host picks a Service port, and UDP is never a backend
steps:
  - apply:
      - apiVersion: v1
        kind: Service
        metadata: {name: game}
        spec:
          ports:
            - {name: play, port: 7777, protocol: UDP}
            - {name: http, port: 80}
            - {name: admin, port: 9090}
            - {name: quic, port: 9090, protocol: UDP}
      - apiVersion: discovery.k8s.io/v1
        kind: EndpointSlice
        metadata: {name: game-1, labels: {kubernetes.io/service-name: game}}
        addressType: IPv4
        ports:
          - {name: quic, port: 9443, protocol: UDP}
          - {name: admin, port: 9091}
          - {name: http, port: 8080}
          - {name: play, port: 7777, protocol: UDP}
        endpoints: [{addresses: [10.0.0.1]}]
  - request: {host: "game:80", reaches: [10.0.0.1:8080]}
  - request: {host: "game:9090", reaches: [10.0.0.1:9091]}
  - request: {host: "game.default.svc:9090", listener: external, reaches: [10.0.0.1:9091]}
  # No port, or any other, means the first TCP port.
  - request: {host: game, reaches: [10.0.0.1:8080]}
  - request: {host: "game:7777", reaches: [10.0.0.1:8080]}
  - request: {host: "game.default.svc:1080", listener: external, reaches: [10.0.0.1:8080]}
  - patch: {ref: service/game, merge: {spec: {ports: [{name: http, port: 80}]}}}
  - request: {host: "game:9090", reaches: [10.0.0.1:8080]}
