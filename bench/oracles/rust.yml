id: function
language: rust
rule:
  any: [{kind: function_item}, {kind: function_signature_item}]
  has: {field: name, pattern: $NAME}
---
id: type
language: rust
rule:
  any: [{kind: struct_item}, {kind: enum_item}, {kind: union_item}, {kind: trait_item}, {kind: type_item}, {kind: associated_type}]
  has: {field: name, pattern: $NAME}
---
# The grammar does not look into macros.
id: unparsed
language: rust
rule: {kind: macro_invocation}
---
id: error
language: rust
rule: {kind: ERROR}
