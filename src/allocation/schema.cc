#include "allocation/schema.h"

#include "model/crds.h"

namespace scrim::allocation {

const Json& AllocationSchema() {
  static const Json kSchema = model::ParseBuiltInYaml(R"yaml(
description: Asks for one GameServer. It is not stored; the reply to its creation has the answer.
type: object
properties:
  spec:
    type: object
    properties:
      selectors:
        description: The first that matches any server wins.
        type: array
        items: &selector
          type: object
          properties:
            matchLabels: &strings {type: object, additionalProperties: {type: string}}
            matchExpressions:
              type: array
              items:
                type: object
                properties:
                  key: {type: string}
                  operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                  values: &values {type: array, items: {type: string}}
            gameServerState:
              description: Ready by default. Allocated hands out a server that is in use.
              type: string
              enum: [Ready, Allocated]
            counters:
              description: By name. A maximum of 0 is none.
              type: object
              additionalProperties:
                type: object
                properties:
                  minCount: &amount {type: integer, format: int64, minimum: 0}
                  maxCount: *amount
                  minAvailable: *amount
                  maxAvailable: *amount
            lists:
              description: By name. A maximum of 0 is none.
              type: object
              additionalProperties:
                type: object
                properties: {containsValue: {type: string}, minAvailable: *amount, maxAvailable: *amount}
            players:
              description: Is refused. Select by a list instead.
              type: object
              properties: {minAvailable: *amount, maxAvailable: *amount}
      preferred:
        description: Without selectors, these are tried first, and then required.
        type: array
        items: *selector
      required: *selector
      scheduling:
        description: Packed, the default, prefers the fullest node. Distributed picks by chance.
        type: string
        enum: [Packed, Distributed]
      priorities:
        description: Orders servers by the room that is left in counters and lists.
        type: array
        items:
          type: object
          properties:
            type: {type: string, enum: [Counter, List]}
            key: {type: string}
            order: {type: string, enum: [Ascending, Descending]}
      metadata:
        description: Is added to the server.
        type: object
        properties: {labels: *strings, annotations: *strings}
      counters:
        description: Changes to the server's counters, by name.
        type: object
        additionalProperties:
          type: object
          properties:
            action: {type: string, enum: [Increment, Decrement]}
            amount: *amount
            capacity: *amount
      lists:
        description: Changes to the server's lists, by name.
        type: object
        additionalProperties:
          type: object
          properties: {addValues: *values, deleteValues: *values, capacity: *amount}
      multiClusterSetting:
        description: Is refused if it is enabled.
        type: object
        properties:
          enabled: {type: boolean}
          policySelector: {type: object, x-kubernetes-preserve-unknown-fields: true}
  status:
    type: object
    properties:
      state: {type: string, enum: [Allocated, UnAllocated, Contention]}
      gameServerName: {type: string}
      nodeName: {type: string}
      address: {type: string}
      addresses:
        type: array
        items: {type: object, properties: {type: {type: string}, address: {type: string}}}
      ports:
        type: array
        items: {type: object, properties: {name: {type: string}, port: {type: integer}}}
      source: {type: string}
      metadata:
        type: object
        properties: {labels: *strings, annotations: *strings}
      counters:
        type: object
        additionalProperties: {type: object, properties: {count: *amount, capacity: *amount}}
      lists:
        type: object
        additionalProperties: {type: object, properties: {values: *values, capacity: *amount}}
)yaml");
  return kSchema;
}

}  // namespace scrim::allocation
