id: function
language: javascript
rule:
  any:
    - any: [{kind: function_declaration}, {kind: generator_function_declaration}, {kind: method_definition}]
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
      - any: [{kind: variable_declarator}, {kind: field_definition}]
        all: [{has: {any: [{kind: identifier}, {kind: property_identifier}, {kind: private_property_identifier}], pattern: $NAME}}, {has: {field: value, matches: function}}]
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
language: javascript
rule:
  any:
    - any: [{kind: class_declaration}]
      has: {field: name, pattern: $NAME}
    - kind: class
      has: {field: name, pattern: $NAME}
      not: {inside: {kind: variable_declarator}}
    - kind: variable_declarator
      all: [{has: {field: name, pattern: $NAME}}, {has: {field: value, kind: class}}]
---
id: error
language: javascript
rule: {kind: ERROR}
