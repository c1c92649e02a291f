(comment) @comment
(string) @string

; Names
(identifier) @word
[(dot_index_expression table: (_) @object field: (_) @name)
 (method_index_expression table: (_) @object method: (_) @name)] @select
[(label_statement) (goto_statement) (attribute)] @opaque

; Functions. One that is put into a table is written apart from it.
(function_declaration
  name: [(dot_index_expression table: (_) @container field: (_) @name) @skipped
         (method_index_expression table: (_) @container method: (_) @name) @skipped
         (identifier) @name]
  parameters: (_ (identifier)* @takes)
  body: (_)? @body) @function
(function_definition parameters: (_ (identifier)* @takes) body: (_)? @body) @lambda

; Expressions
(function_call name: (_) @callee arguments: (_ (_)* @given)) @call
(table_constructor) @bundle
(field "[") @plain
(field name: (identifier) @name value: (function_definition) @value) @function
(field name: (identifier) @name value: (_) @value) @member

; Statements
[(block) (for_statement)] @block
(repeat_statement body: (_) @body) @block
(variable_declaration
  [(assignment_statement (variable_list name: (_)* @pattern) (expression_list (_)* @value)) @skipped
   (variable_list name: (_)* @pattern)]) @let
(assignment_statement
  (variable_list . (dot_index_expression table: (_) @container field: (_) @name) @skipped .)
  (expression_list . (function_definition) @value .)) @function
(assignment_statement (variable_list name: (_)* @pattern) (expression_list (_)* @value)) @assign
(for_generic_clause (variable_list name: (_)* @pattern) (expression_list) @value) @each
(for_numeric_clause name: (_) @pattern end: (_) @value) @each
