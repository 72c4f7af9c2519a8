id: function
language: kotlin
rule:
  any: [{kind: function_declaration}]
  has: {kind: simple_identifier, pattern: $NAME}
---
id: unnamed
language: kotlin
rule:
  any: [{kind: secondary_constructor}]
---
id: type
language: kotlin
rule:
  any: [{kind: class_declaration}, {kind: object_declaration}, {kind: companion_object}, {kind: type_alias}]
  has: {kind: type_identifier, pattern: $NAME}
---
id: error
language: kotlin
rule: {kind: ERROR}
