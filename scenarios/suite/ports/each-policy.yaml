scenario: 1
name: Each port policy, protocol and range gives the port that it should
controller: ['--additional-port-ranges={"voice":[9000,9100]}']
steps:
  - apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {name: duel}
      spec:
        ports:
          - {name: game, containerPort: 7654, protocol: TCPUDP}
          - {name: query, portPolicy: Passthrough}
          - {name: admin, portPolicy: Static, containerPort: 80, hostPort: 8443, protocol: TCP}
          - {name: inner, portPolicy: None, containerPort: 6000}
          - {name: voice, range: voice, containerPort: 5000}
        template: {spec: {containers: [{name: game, image: "duel:1"}]}}
  - expect:
      ref: gs/duel
      has:
        status:
          state: Ready
          ports:
            - {name: game-tcp, port: 7000}
            - {name: query, port: 7001}
            - {name: admin, port: 8443}
            - {name: inner, port: 6000}
            - {name: voice, port: 9000}
            - {name: game-udp, port: 7000}
  - expect:
      ref: pod/duel
      has:
        spec:
          containers:
            - ports:
                - {containerPort: 7654, hostPort: 7000, protocol: TCP}
                - {containerPort: 7001, hostPort: 7001}
                - {containerPort: 80, hostPort: 8443}
                - {containerPort: 6000, hostPort: null}
                - {containerPort: 5000, hostPort: 9000}
                - {containerPort: 7654, hostPort: 7000, protocol: UDP}
