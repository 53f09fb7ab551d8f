apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors: [{matchLabels: {agones.dev/fleet: sample}}]
