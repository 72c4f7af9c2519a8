id: function
language: tsx
rule:
  any:
    - any: [{kind: function_declaration}, {kind: generator_function_declaration}, {kind: method_definition}, {kind: function_signature}, {kind: abstract_method_signature}, {kind: method_signature, inside: {kind: class_body}}]
      has: {field: name, pattern: $NAME}
    - any: [{kind: function_expression}, {kind: generator_function}]
      has: {field: name, pattern: $NAME}
      not: {inside: {matches: binding}}
    - matches: binding
utils:
  function:
    any: [{kind: arrow_function}, {kind: function_expression}, {kind: generator_function}]
  binding:
    any:
      - any: [{kind: variable_declarator}, {kind: public_field_definition}]
        all: [{has: {field: name, pattern: $NAME}}, {has: {field: value, matches: function}}]
      - kind: assignment_expression
        inside: {kind: expression_statement}
        all:
          - has: {field: left, regex: "^[\\w$.#]+$", has: {field: property, pattern: $NAME}}
          - has: {field: right, matches: function}
        not: {regex: "^module.exports = (async )?function \\w"}
      - kind: pair
        inside: {kind: object, inside: {any: [{kind: variable_declarator}, {kind: assignment_expression}, {kind: export_statement}]}}
        all: [{has: {field: key, kind: property_identifier, pattern: $NAME}}, {has: {field: value, matches: function}}]
---
id: type
language: tsx
rule:
  any:
    - any: [{kind: class_declaration}, {kind: abstract_class_declaration}, {kind: interface_declaration}, {kind: type_alias_declaration}, {kind: enum_declaration}]
      has: {field: name, pattern: $NAME}
    - kind: class
      has: {field: name, pattern: $NAME}
      not: {inside: {kind: variable_declarator}}
    - kind: variable_declarator
      all: [{has: {field: name, pattern: $NAME}}, {has: {field: value, kind: class}}]
---
id: error
language: tsx
rule: {kind: ERROR}
