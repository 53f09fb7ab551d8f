base: &base {mode: 0555, on: yes, ratio: 1.5, none: ~, "a b": 'it''s'}
copy:
  <<: *base
  list: [1, -2, !!str 3, "\u00e9\n"]
  text: |
    two
    lines
---
- items: [{a: b}]
