apiVersion: v2
name: scrim
description: A control plane for game servers, compatible with Agones
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"  # Native sidecars.
