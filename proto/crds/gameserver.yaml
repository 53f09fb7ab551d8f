apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gameservers.agones.dev
spec:
  group: agones.dev
  scope: Namespaced
  names: {kind: GameServer, singular: gameserver, plural: gameservers, shortNames: [gs]}
  versions:
    - name: v1
      served: true
      storage: true
      # There is no status subresource: an allocation changes the state and the labels in one write.
      subresources:
        # A PodDisruptionBudget needs a scale on the owner of each Pod. This one is always 1.
        scale:
          specReplicasPath: .spec.immutableReplicas
          statusReplicasPath: .status.immutableReplicas
      additionalPrinterColumns:
        - {name: State, type: string, jsonPath: .status.state}
        - {name: Address, type: string, jsonPath: .status.address}
        - {name: Port, type: string, jsonPath: ".status.ports[0].port"}
        - {name: Node, type: string, jsonPath: .status.nodeName}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: One game server process, in a Pod of its own.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [template]
              properties:
                template:
                  description: The Pod. Kubernetes checks its fields when the Pod is made.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                container:
                  description: The container that runs the game. It is needed where there are several.
                  type: string
                  minLength: 0
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                ports:
                  description: Where players connect.
                  type: array
                  nullable: true
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      portPolicy:
                        description: >-
                          Dynamic, the default, picks a host port. Passthrough also makes it the
                          container's port. Static takes hostPort as given. None opens no host port.
                        type: string
                        enum: [Dynamic, Static, Passthrough, None]
                      range:
                        description: The controller's port range to pick from.
                        type: string
                      protocol:
                        description: UDP by default. TCPUDP opens one number for both.
                        type: string
                        enum: [UDP, TCP, TCPUDP]
                      container:
                        description: The container that listens, if not the game's.
                        type: string
                      containerPort: &port {type: integer, minimum: 1, maximum: 65535}
                      hostPort: *port
                health:
                  description: How often the game must call Health. Seconds default to 5, the threshold to 3.
                  type: object
                  properties:
                    disabled: {type: boolean}
                    initialDelaySeconds: &seconds {type: integer, minimum: 0, maximum: 2147483648}
                    periodSeconds: *seconds
                    failureThreshold: {type: integer, minimum: 1, maximum: 2147483648}
                scheduling:
                  description: Packed, the default, prefers nodes that already run games.
                  type: string
                  enum: [Packed, Distributed]
                sdkServer:
                  description: The sidecar. Its ports default to 9357 for gRPC and 9358 for HTTP.
                  type: object
                  properties:
                    logLevel: {type: string, enum: [Error, Info, Debug, Trace]}
                    grpcPort: *port
                    httpPort: *port
                players:
                  description: Needs the feature gate PlayerTracking.
                  type: object
                  nullable: true
                  properties:
                    initialCapacity: {type: integer, minimum: 0}
                counters: &counters
                  description: Numbers by name. The spec has their first values, the status their current ones.
                  type: object
                  nullable: true
                  maxProperties: 1000
                  additionalProperties:
                    type: object
                    properties:
                      count: {type: integer, minimum: 0, default: 0}
                      capacity: {type: integer, minimum: 0, default: 1000}
                lists: &lists
                  description: Sets of strings by name. The spec has their first values, the status their current ones.
                  type: object
                  nullable: true
                  maxProperties: 1000
                  additionalProperties:
                    type: object
                    properties:
                      capacity: {type: integer, minimum: 0, maximum: 1000, default: 1000}
                      values:
                        type: array
                        x-kubernetes-list-type: set
                        maxItems: 1000
                        items: {type: string}
                        default: []
                eviction: &eviction
                  type: object
                  properties:
                    safe:
                      description: >-
                        When the Pod may be evicted. Never is the default. OnUpgrade lets a drain do
                        it, and Always the cluster autoscaler too.
                      type: string
                      enum: [Always, OnUpgrade, Never]
                immutableReplicas: &one {type: integer, minimum: 1, maximum: 1, default: 1}
            status:
              type: object
              properties:
                state:
                  type: string
                  enum: [PortAllocation, Creating, Starting, Scheduled, RequestReady, Ready, Reserved,
                         Allocated, Shutdown, Unhealthy, Error]
                nodeName: {type: string}
                address:
                  description: The node's address that players should use.
                  type: string
                addresses:
                  description: Every address of the node and the Pod.
                  type: array
                  nullable: true
                  items:
                    type: object
                    properties:
                      type: {type: string}
                      address: {type: string}
                ports:
                  type: array
                  nullable: true
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      port: {type: integer}
                reservedUntil:
                  description: When a Reserved server asks to be Ready again.
                  type: string
                  format: date-time
                  nullable: true
                players:
                  type: object
                  nullable: true
                  properties:
                    count: {type: integer}
                    capacity: {type: integer}
                    ids: {type: array, nullable: true, items: {type: string}}
                counters: *counters
                lists: *lists
                eviction: *eviction
                immutableReplicas: *one
