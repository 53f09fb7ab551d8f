apiVersion: v1
kind: Service
metadata: {name: partner}
spec:
  type: ExternalName
  externalName: api.partner.example
  ports: [{port: 443, targetPort: 8443}]
