id: function
language: php
rule:
  any: [{kind: function_definition}, {kind: method_declaration}]
  has: {field: name, pattern: $NAME}
---
id: type
language: php
rule:
  any: [{kind: class_declaration}, {kind: interface_declaration}, {kind: trait_declaration}, {kind: enum_declaration}]
  has: {field: name, pattern: $NAME}
---
id: error
language: php
rule: {kind: ERROR}
