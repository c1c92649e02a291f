; What JavaScript and TypeScript share.
(comment) @comment
[(string) (template_string) (regex)] @string
(template_substitution) @code

(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(function_expression name: (_) @name) @function
(method_definition name: [(property_identifier) (private_property_identifier)] @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @function
(assignment_expression
  left: (member_expression property: (_) @name)
  right: [(arrow_function) (function_expression)]) @function
(class_declaration name: (_) @name (class_heritage)? @bases) @class
(variable_declarator name: (identifier) @name) @variable

(arrow_function parameter: (identifier) @name @argument)
(for_in_statement kind: _ left: (identifier) @name @local)
(object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (identifier) @name)] @local)
(array_pattern (identifier) @name @local)
(catch_clause parameter: (identifier) @name @local) @within
