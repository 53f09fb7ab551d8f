agones:
  registerWebhooks: true
  registerApiService: true
  controller: {replicas: 2}
  extensions: {replicas: 2, hostNetwork: false}
  allocator: {replicas: 3, disableSecretCreation: false}
gameservers: {namespaces: [default], minPort: 7000, maxPort: 8000}
