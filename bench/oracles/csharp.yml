id: function
language: csharp
rule:
  any: [{kind: method_declaration}, {kind: constructor_declaration}, {kind: destructor_declaration}, {kind: local_function_statement}]
  has: {field: name, pattern: $NAME}
---
id: unnamed
language: csharp
rule:
  any: [{kind: operator_declaration}, {kind: conversion_operator_declaration}]
---
id: type
language: csharp
rule:
  any: [{kind: class_declaration}, {kind: interface_declaration}, {kind: enum_declaration}, {kind: struct_declaration}, {kind: record_declaration}, {kind: delegate_declaration}]
  has: {field: name, pattern: $NAME}
---
id: error
language: csharp
rule: {kind: ERROR}
