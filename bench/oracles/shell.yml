id: function
language: bash
rule:
  any: [{kind: function_definition}]
  has: {field: name, pattern: $NAME}
---
id: error
language: bash
rule: {kind: ERROR}
