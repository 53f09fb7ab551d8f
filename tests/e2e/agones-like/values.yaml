agones: {registerWebhooks: true}
gameservers: {namespaces: [default], minPort: 7000, maxPort: 8000}
