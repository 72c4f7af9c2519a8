id: function
language: java
rule:
  any: [{kind: method_declaration}, {kind: constructor_declaration}, {kind: compact_constructor_declaration}, {kind: annotation_type_element_declaration}]
  has: {field: name, pattern: $NAME}
---
id: type
language: java
rule:
  any: [{kind: class_declaration}, {kind: interface_declaration}, {kind: enum_declaration}, {kind: record_declaration}, {kind: annotation_type_declaration}]
  has: {field: name, pattern: $NAME}
---
id: error
language: java
rule: {kind: ERROR}
