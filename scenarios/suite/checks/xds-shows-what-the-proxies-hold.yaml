scenario: 1
name: The xds step sees each type of resource come and go
nodes: [{name: one, labels: {topology.kubernetes.io/zone: eu-a}}]
steps:
  - xds: {type: cluster, count: 0}
  - apply: [../manifests/lobby.yaml, ../manifests/partner.yaml]
  - xds: {type: cluster, count: 2, has: {type: EDS}}
  - xds: {type: listener, count: 2}
  - xds: {type: route, name: internal-route, has: {virtual_hosts: {$contains: {domains: {$contains: lobby}}}}}
  - pick: {kind: pod, selector: app=lobby}
    xds:
      type: endpoints
      name: service-lobby
      has:
        endpoints:
          - locality: {zone: eu-a}
            lb_endpoints: {$contains: {endpoint: {address: {socket_address: {address: $it.status.podIP, port_value: 8080}}}}}
  - delete: {ref: service/lobby}
  - xds: {type: endpoints, name: service-lobby, absent: true}
