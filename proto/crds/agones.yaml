# One list, so that a Fleet's template can share the schema of a GameServer.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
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
            - &age {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
          schema:
            openAPIV3Schema:
              description: One game server process, in a Pod of its own.
              type: object
              required: [spec]
              properties:
                spec: &server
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
                    scheduling: &scheduling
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

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: fleets.agones.dev
    spec:
      group: agones.dev
      scope: Namespaced
      names: {kind: Fleet, singular: fleet, plural: fleets, shortNames: [flt]}
      versions:
        - name: v1
          served: true
          storage: true
          subresources: &scalable
            status: {}
            scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
          additionalPrinterColumns: &headcount_columns
            - {name: Scheduling, type: string, jsonPath: .spec.scheduling}
            - {name: Desired, type: integer, jsonPath: .spec.replicas}
            - {name: Current, type: integer, jsonPath: .status.replicas}
            - {name: Allocated, type: integer, jsonPath: .status.allocatedReplicas}
            - {name: Ready, type: integer, jsonPath: .status.readyReplicas}
            - *age
          schema:
            openAPIV3Schema:
              description: Keeps a number of GameServers of one template, and rolls out a new one.
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  required: [template]
                  properties:
                    <<: &owner_spec
                      replicas:
                        description: How many servers, with the Allocated and Reserved ones.
                        type: integer
                        minimum: 0
                        maximum: 2147483647
                      template:
                        description: Each GameServer.
                        type: object
                        required: [spec]
                        properties:
                          metadata: &anything {type: object, x-kubernetes-preserve-unknown-fields: true}
                          spec: *server
                      scheduling: *scheduling
                      priorities:
                        description: A scale-down takes servers by the room left in these counters and lists.
                        type: array
                        nullable: true
                        items:
                          type: object
                          properties:
                            type: {type: string, enum: [Counter, List]}
                            key: {type: string}
                            order: {type: string, enum: [Ascending, Descending], default: Ascending}
                      allocationOverflow:
                        description: Is put on Allocated servers beyond the replicas, or of an old template.
                        type: object
                        nullable: true
                        properties:
                          labels: &strings {type: object, additionalProperties: {type: string}}
                          annotations: *strings
                    strategy:
                      type: object
                      properties:
                        type: {type: string, enum: [RollingUpdate, Recreate]}
                        rollingUpdate:
                          description: Each is a number or a percentage, and 25% by default.
                          type: object
                          nullable: true
                          properties:
                            maxSurge: &share {x-kubernetes-int-or-string: true}
                            maxUnavailable: *share
                status:
                  type: object
                  properties:
                    <<: &headcount
                      replicas: &count {type: integer, minimum: 0}
                      readyReplicas: *count
                      reservedReplicas: *count
                      allocatedReplicas: *count
                      players:
                        type: object
                        nullable: true
                        properties: {count: *count, capacity: *count}
                      counters: &sums
                        description: By name, summed over all servers and over the Allocated ones.
                        type: object
                        nullable: true
                        additionalProperties:
                          type: object
                          properties:
                            {count: *count, capacity: *count, allocatedCount: *count, allocatedCapacity: *count}
                      lists: *sums
                      conditions:
                        description: ReplicaFailure says why servers are missing.
                        type: array
                        items:
                          type: object
                          properties:
                            type: {type: string}
                            status: {type: string}
                            reason: {type: string}
                            message: {type: string}
                    allocations:
                      description: Agones counts here; Scrim leaves it as it is.
                      type: integer

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: gameserversets.agones.dev
    spec:
      group: agones.dev
      scope: Namespaced
      names: {kind: GameServerSet, singular: gameserverset, plural: gameserversets, shortNames: [gss, gsset]}
      versions:
        - name: v1
          served: true
          storage: true
          subresources: *scalable
          additionalPrinterColumns: *headcount_columns
          schema:
            openAPIV3Schema:
              description: Keeps a number of GameServers of a template that never changes.
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  required: [template]
                  properties: *owner_spec
                status:
                  type: object
                  properties:
                    <<: *headcount
                    shutdownReplicas: *count

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: fleetautoscalers.autoscaling.agones.dev
    spec:
      group: autoscaling.agones.dev
      scope: Namespaced
      names: {kind: FleetAutoscaler, singular: fleetautoscaler, plural: fleetautoscalers, shortNames: [fas]}
      versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns:
            - {name: Fleet, type: string, jsonPath: .spec.fleetName}
            - {name: Policy, type: string, jsonPath: .spec.policy.type}
            - {name: Desired, type: integer, jsonPath: .status.desiredReplicas}
            - {name: Able, type: boolean, jsonPath: .status.ableToScale}
            - *age
          schema:
            openAPIV3Schema:
              description: Sets the replicas of a Fleet.
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  required: [fleetName, policy]
                  properties:
                    fleetName: {type: string, minLength: 1, maxLength: 63}
                    policy:
                      type: object
                      required: [type]
                      properties:
                        type:
                          description: Buffer, Counter or List. Stored objects keep Agones's others.
                          type: string
                        buffer:
                          description: Keeps bufferSize servers beyond the Allocated ones.
                          type: object
                          nullable: true
                          properties: {bufferSize: *share, minReplicas: *count, maxReplicas: *count}
                        counter: &by_capacity
                          description: Keeps room for bufferSize more under this key, over all servers.
                          type: object
                          nullable: true
                          properties:
                            {key: {type: string}, bufferSize: *share, minCapacity: *count, maxCapacity: *count}
                        list: *by_capacity
                        webhook: *anything
                        schedule: *anything
                        wasm: *anything
                        chain: {type: array, items: *anything}
                    sync:
                      type: object
                      properties:
                        type: {type: string, enum: [FixedInterval]}
                        fixedInterval:
                          description: How often the policy is applied; by default every 30 seconds.
                          type: object
                          properties:
                            seconds: {type: integer, minimum: 0, maximum: 2147483647}
                status:
                  type: object
                  properties:
                    currentReplicas: *count
                    desiredReplicas: *count
                    lastScaleTime: {type: string, format: date-time, nullable: true}
                    lastAppliedPolicy: {type: string}
                    ableToScale: {type: boolean}
                    scalingLimited: {type: boolean}
