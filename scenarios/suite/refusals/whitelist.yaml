items:
  - {address: 10.0.0.2, ports: [9999]}  # Comes first, so the range below does not save it.
  - {address: 10.0.0.0/24, ports: [8080]}
  - {address: api.partner.example}
