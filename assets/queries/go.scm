; Names
[(identifier) (field_identifier) (package_identifier)] @word
(type_identifier) @type_word
(selector_expression operand: (_) @object field: (_) @name) @select
(qualified_type package: (_) @object name: (_) @name) @select

; Declarations
(package_clause (_) @name) @package
(import_spec name: (dot) path: (_) @from @specifier) @wildcard
(import_spec name: (_)? @name path: (_) @from @specifier) @import
(function_declaration
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  parameters: (_ (_)* @takes)
  result: [(parameter_list (_)* @type) (_) @type]?
  body: (_)? @body) @function
(method_declaration
  receiver: (_ (parameter_declaration type: (_) @container) @receiver)
  name: (_) @name
  parameters: (_ (_)* @takes)
  result: [(parameter_list (_)* @type) (_) @type]?
  body: (_)? @body) @function
(method_elem name: (_) @name parameters: (_ (_)* @takes) result: [(parameter_list (_)* @type) (_) @type]?) @prototype
(type_spec
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  type: (struct_type (_ (field_declaration !name type: (_) @base)*)) @plain) @struct
(type_spec
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  type: (interface_type (type_elem . (_) @base .)*) @plain) @interface
(type_spec name: (_) @name type_parameters: (_ (_)* @generic)? type: (_) @type) @typedef.distinct
(type_alias name: (_) @name type_parameters: (_ (_)* @generic)? type: (_) @type) @typedef
(field_declaration name: (_)+ @name type: (_) @type) @member
(const_spec name: (_)+ @name type: (_)? @type value: (_ (_)* @value)?) @constant
(var_spec name: (_)+ @pattern type: (_)? @type value: (_ (_)* @value)?) @let
(type_parameter_declaration name: (_)+ @name type: (_ (_)* @base)) @type_parameter
(parameter_declaration name: (_)* @pattern type: (_) @type) @parameter
(variadic_parameter_declaration name: (_)? @pattern type: (_) @type) @parameter.rest

; Types
(generic_type type: (_) @object type_arguments: (_ (_)* @item)) @apply
(type_instantiation_expression type: (_) @object (_)* @item) @apply
[(pointer_type (_) @value) (parenthesized_type (_) @value) (negated_type (_) @value) (type_elem . (_) @value .)] @same
[(slice_type element: (_) @item) (array_type element: (_) @item)] @builtin.slice
(implicit_length_array_type element: (_) @item) @builtin.slice
(map_type key: (_) @item value: (_) @item) @builtin.dictionary
(channel_type value: (_) @item) @builtin.channel
(struct_type (_ (field_declaration !name type: (_) @base)*)) @record
(interface_type (type_elem . (_) @base .)*) @record
(function_type parameters: (_ (_)* @takes) result: [(parameter_list (_)* @type) (_) @type]?) @signature

; Expressions
[(interpreted_string_literal) (raw_string_literal)] @literal.string
[(int_literal) (rune_literal) (iota)] @literal.int
(nil) @null
(call_expression function: (identifier) @callee arguments: (_ . (_) @type) (#any-of? @callee "make" "new")) @call
(call_expression function: (_) @callee type_arguments: (_ (_)* @generic)? arguments: (_ (_)* @given)) @call
(variadic_argument (_) @value) @rest
(composite_literal type: (_) @type body: (_) @value) @cast
(literal_value [(literal_element (_) @item) (_) @item]*) @construct
(keyed_element key: (_ (_) @key) value: (_ (_) @value)) @entry
[(parenthesized_expression (_) @value) (slice_expression operand: (_) @value)] @same
(index_expression operand: (_) @object index: (_) @item) @index
(type_assertion_expression operand: (_) @value type: (_) @type) @cast
(type_conversion_expression type: (_) @type operand: (_) @value) @cast
(unary_expression operator: "<-" operand: (_) @value) @protocol.each
(unary_expression operand: (_) @value) @same
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">=" "&&" "||"]) @literal.bool
(binary_expression left: (_) @item right: (_) @item) @operator
(func_literal parameters: (_ (_)* @takes) result: [(parameter_list (_)* @type) (_) @type]? body: (_) @body) @lambda

; Statements
[(block) (if_statement) (for_statement) (expression_switch_statement)] @block
[(expression_case) (default_case) (communication_case)] @block
(type_switch_statement alias: (_ (_) @pattern)? value: (_) @value (type_case)* @item) @match @block
(type_case type: (_)* @type) @arm @block
(short_var_declaration left: (_ (_)* @pattern) right: (_ (_)* @value)) @let
(receive_statement left: (_ (_)* @pattern) ":=" right: (_) @value) @let
(range_clause left: (_ (_)* @pattern) ":=" right: (_) @value) @each
[(range_clause left: (_ (_)* @pattern)) (inc_statement (_) @pattern) (dec_statement (_) @pattern)] @assign
(assignment_statement left: (_ (_)* @pattern) right: (_ (_)* @value)) @assign
(return_statement (_ (_)* @value)?) @return
