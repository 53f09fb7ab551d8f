scenario: 1
name: Steps keep to their times, go on after a miss, and act on a server that the seed picks
start: "2031-05-06T07:00:00Z"
steps:
  - at: 1m
    apply:
      apiVersion: agones.dev/v1
      kind: GameServer
      metadata: {generateName: duel-, labels: {mode: duel}}
      spec: {template: {spec: {containers: [{name: game, image: "duel:1"}]}}}
  - {try: true, allocate: {spec: {}, as: early}}
  - {try: true, sdk: {server: $early, call: shutdown}}
  - {try: true, expect: {ref: gameserver, count: 9, background: true}}
  - pick: {selector: [mode=arena, mode=duel], state: Ready, as: match}
    sdk: {server: $match, call: allocate}
  - expect:
      ref: gameserver/$match
      has: {metadata: {creationTimestamp: "2031-05-06T07:01:00Z"}, status: {state: Allocated}}
