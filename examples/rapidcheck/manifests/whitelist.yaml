items:
  - address: 10.0.0.0/16
  - address: fd00::/64
