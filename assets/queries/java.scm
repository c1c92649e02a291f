; Names
(identifier) @word
(type_identifier (#eq? @_var "var")) @_var
[(type_identifier) (integral_type) (floating_point_type) (boolean_type) (void_type)] @type_word
(this) @own
(super) @super
(field_access object: (_) @value field: (this)) @own
(field_access object: (_) @object field: (_) @name) @select
(scoped_identifier scope: (_) @object name: (_) @name) @static
(scoped_type_identifier . (_) @object (type_identifier) @name .) @static
[(labeled_statement (identifier) @plain) (break_statement (identifier)? @plain) @leave]
(continue_statement (identifier)? @plain) @leave

; Declarations
(package_declaration [(identifier) (scoped_identifier)] @name @opaque) @package
(import_declaration (asterisk) (_) @from) @wildcard
(import_declaration (_) @path) @import
(class_declaration
  (modifiers ["static" "final" (marker_annotation) (annotation)]* @mark)?
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  superclass: (_ (_) @base)?
  interfaces: (_ (_ (_)* @base))?) @class
(record_declaration
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  parameters: (_ (_)* @takes @member)
  interfaces: (_ (_ (_)* @base))?) @class
(interface_declaration
  (modifiers (marker_annotation)* @mark)?
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  (extends_interfaces (_ (_)* @base))?) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name interfaces: (_ (_ (_)* @base))?) @enum
(enum_constant name: (_) @name arguments: (_ (_)* @given)?) @enumerator
(method_declaration
  (modifiers ["static" "private" "final" (marker_annotation) (annotation)]* @mark)?
  type_parameters: (_ (_)* @generic)?
  type: (_) @type
  name: (_) @name
  parameters: (_ (receiver_parameter)? (_)* @takes)
  body: (_) @body) @function
(method_declaration
  (modifiers ["static" "private" (marker_annotation) (annotation)]* @mark)?
  type_parameters: (_ (_)* @generic)?
  type: (_) @type
  name: (_) @name
  parameters: (_ (receiver_parameter)? (_)* @takes)) @prototype
(annotation_type_element_declaration type: (_) @type name: (_) @name) @prototype
(constructor_declaration
  type_parameters: (_ (_)* @generic)?
  name: (_) @name
  parameters: (_ (receiver_parameter)? (_)* @takes)
  body: (_) @body) @function.constructor
(compact_constructor_declaration name: (_) @name body: (_) @body) @function.constructor
(field_declaration (modifiers ["static" "private"]* @mark)? type: (_) @type declarator: (_)+ @pattern) @let
(constant_declaration type: (_) @type declarator: (_ name: (_) @name)+ @skipped) @constant
(type_parameter (type_identifier) @name (type_bound (_)* @base)?) @type_parameter
(formal_parameter type: (_) @type name: (_) @name @pattern dimensions: (_)? @mark) @parameter
(spread_parameter (modifiers)? (variable_declarator) @pattern (_) @type) @parameter.rest
[(marker_annotation name: (identifier) @type_word) (annotation name: (identifier) @type @type_word (_ (_)* @given))]
(element_value_pair key: (_) @key value: (_) @value) @entry

; Types
(generic_type (type_arguments (_)* @item) (_) @object) @apply
(array_type element: (_) @item dimensions: (_) @mark) @builtin.array
(annotated_type (_) @value .) @same
(wildcard (super)? [(annotation) (marker_annotation)]* (_)? @value) @same
(catch_type (_)* @item) @either

; Expressions
(string_literal) @literal.String
(character_literal) @literal.char
[(decimal_integer_literal (#match? @_long "[lL]$")) (hex_integer_literal)] @_long @literal.long
[(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)] @literal.int
(decimal_floating_point_literal (#match? @_float "[fF]$")) @_float @literal.float
(decimal_floating_point_literal) @literal.double
[(true) (false)] @literal.boolean
(null_literal) @null
(class_literal (_) @item) @builtin.Class
(method_invocation
  object: (_)? @object
  type_arguments: (_ (_)* @generic)?
  name: (_) @callee
  arguments: (_ (_)* @given)) @call
(method_reference . (_) @object (identifier)? @name) @select.method
(object_creation_expression type: (_) @type arguments: (_ (_)* @given) (class_body)? @body @record) @new
(explicit_constructor_invocation constructor: (_) @type arguments: (_ (_)* @given)) @new
(array_creation_expression type: (_) @item dimensions: (_)* @mark) @builtin.array
(array_access array: (_) @object index: (_) @item) @index
(cast_expression type: (_) @type value: (_) @value) @cast
(instanceof_expression right: (_) @type name: (_) @pattern) @let.test
(instanceof_expression pattern: (_) @pattern) @let.test
(instanceof_expression) @literal.boolean
[(parenthesized_expression (_) @value) (unary_expression operand: (_) @value)] @same
(update_expression (_) @pattern @value) @assign
(assignment_expression left: (_) @pattern right: (_) @value) @assign
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">=" "&&" "||"]) @literal.boolean
(binary_expression left: (_) @item right: (_) @item) @operator
(ternary_expression condition: (_) @condition consequence: (_) @then alternative: (_) @else) @if
(lambda_expression parameters: [(identifier) @takes (_ (_)* @takes)] body: (_) @body) @lambda

; Statements
[(block) (constructor_body) (for_statement) (try_with_resources_statement) (catch_clause)] @block
[(switch_block) (switch_rule)] @block
(local_variable_declaration type: (_) @type declarator: (_)+ @pattern) @let
(variable_declarator name: (_) @pattern dimensions: (_)? @mark value: (_)? @value) @default
(resource type: (_) @type name: (_) @pattern value: (_) @value) @let
(catch_formal_parameter (catch_type) @type name: (_) @pattern) @let
(enhanced_for_statement type: (_) @type name: (_) @pattern value: (_) @value) @each @block
[(if_statement) (while_statement)] @plain
(switch_expression condition: (_) @value) @match
(switch_label (pattern (record_pattern) @pattern)) @let
(switch_label (guard)? (pattern)? (_)* @key) @arm
(type_pattern . (_) @type (identifier) @pattern) @let
(record_pattern . (_) @type (record_pattern_body (_)* @item)) @shape
(record_pattern_component . (_) @type (identifier) @pattern) @let
(return_statement (_)? @value) @return
(throw_statement) @leave
