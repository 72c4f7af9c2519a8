id: function
language: ruby
rule:
  any: [{kind: method}, {kind: singleton_method}]
  has: {field: name, pattern: $NAME}
---
id: type
language: ruby
rule:
  any: [{kind: class}]
  has: {field: name, pattern: $NAME}
---
id: error
language: ruby
rule: {kind: ERROR}
