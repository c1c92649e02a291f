[(line_comment) (block_comment)] @comment
[(string_literal) (multiline_string_literal) (character_literal)] @string
(interpolation) @code

; Names
(identifier) @word
(this_expression . (identifier)) @plain
(this_expression) @own
(super_expression) @super
(navigation_expression . (_) @object (identifier) @name .) @select
(user_type . (identifier) @object (type_arguments (_)* @item)) @apply
(user_type (identifier)+ @item) @dotted
[(nullable_type (_) @value .) (type_projection (_) @value .) (parenthesized_expression (_) @value)] @same
[(package_header) (import)] @opaque

; Declarations
(class_declaration
  "interface"
  name: (_) @name
  (type_parameters (_)* @generic)?
  (delegation_specifiers (_)* @base)?) @interface
(class_declaration name: (_) @name (enum_class_body)) @enum
(class_declaration
  name: (_) @name
  (type_parameters (_)* @generic)?
  (delegation_specifiers (_)* @base)?) @class
(object_declaration name: (_) @name (delegation_specifiers (_)* @base)?) @class
(object_literal (delegation_specifiers (_)* @base)?) @record
[(delegation_specifier (_) @value .) (constructor_invocation . (_) @value)] @same
(enum_entry (identifier) @name) @enumerator
(type_alias type: (identifier) @name (_) @type .) @typedef
(function_declaration
  name: (_) @name
  (type_parameters (_)* @generic)?
  (function_value_parameters (parameter)* @takes)
  (function_body) @body) @function
(function_declaration name: (_) @name (function_value_parameters (parameter)* @takes)) @prototype
(secondary_constructor (function_value_parameters (parameter)* @takes) (block)? @body) @lambda
(type_parameter (identifier) @name) @type_parameter
(class_parameter (identifier) @name [(user_type) (nullable_type)]? @type) @member
(parameter (identifier) @pattern (_)? @type) @parameter

; Expressions
(call_expression . (_) @callee (value_arguments (_)* @given)?) @call
(value_argument . (identifier) @key "=" (_) @value) @entry
(value_argument (_) @value) @same
(assignment left: (_) @pattern right: (_) @value) @assign
(anonymous_function (function_value_parameters (parameter)* @takes) (function_body)? @body) @lambda
; The function that takes a lambda can give it another `this`.
(lambda_literal) @plain.receiver @block
(lambda_parameters (_)* @pattern) @let

; Statements
[(block) (function_body) (when_expression) (getter)] @block
(property_declaration (variable_declaration (identifier) @pattern (_)? @type) @skipped "=" (_) @value .) @let
(property_declaration (variable_declaration (identifier) @pattern (_)? @type) @skipped) @let
[(property_declaration (multi_variable_declaration) @pattern) (when_subject (variable_declaration) @pattern)] @let
(for_statement [(variable_declaration) (multi_variable_declaration)] @pattern) @each @block
[(catch_block (identifier) @pattern) (setter (identifier) @pattern)] @let @block
(multi_variable_declaration (_)* @item) @tuple
(variable_declaration (identifier) @pattern) @same
