id: function
language: swift
rule:
  any: [{kind: function_declaration}, {kind: protocol_function_declaration}]
  has: {field: name, pattern: $NAME}
---
id: unnamed
language: swift
rule:
  any: [{kind: init_declaration}, {kind: deinit_declaration}, {kind: subscript_declaration}]
---
id: type
language: swift
rule:
  any: [{kind: class_declaration}, {kind: protocol_declaration}, {kind: typealias_declaration}]
  has: {field: name, pattern: $NAME}
  not: {has: {regex: ^extension$}}
---
id: error
language: swift
rule: {kind: ERROR}
