(comment) @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal)] @string
(interpolated_string_expression) @string
(interpolation) @code

; Names
[(identifier) (implicit_parameter)] @word
(member_access_expression expression: "this" @object @own name: (_) @name) @select
(member_access_expression expression: "base" @object @super name: (_) @name) @select
(member_access_expression expression: (_) @object name: (_) @name) @select
(conditional_access_expression condition: (_) @object (member_binding_expression name: (_) @name)) @select
(qualified_name qualifier: (_) @object name: (_) @name) @static
(generic_name (identifier) @object (type_argument_list (_)* @item)) @apply
(nullable_type type: (_) @value) @same

; Declarations
(namespace_declaration name: [(qualified_name name: (_) @name) @skipped (_) @name] body: (_) @body) @namespace
[(class_declaration name: (_) @name (type_parameter_list (_)* @generic)? (base_list (_)* @base)?)
 (record_declaration
   name: (_) @name
   (type_parameter_list (_)* @generic)?
   (parameter_list (_)* @takes @member)?
   (base_list (_)* @base)?)] @class
(struct_declaration name: (_) @name (type_parameter_list (_)* @generic)? (base_list (_)* @base)?) @struct
(interface_declaration name: (_) @name type_parameters: (_ (_)* @generic)? (base_list (_)* @base)?) @interface
(enum_declaration name: (_) @name) @enum
(enum_member_declaration name: (_) @name) @enumerator
(delegate_declaration name: (_) @name) @typedef.distinct
[(method_declaration
   (modifier)* @mark
   returns: (_) @type
   name: (_) @name
   type_parameters: (_ (_)* @generic)?
   parameters: (_ (parameter)* @takes)
   body: (_) @body)
 (local_function_statement
   type: (_) @type
   name: (_) @name
   parameters: (_ (parameter)* @takes)
   body: (_) @body)] @function
(method_declaration
  (modifier)* @mark
  returns: (_) @type
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  parameters: (_ (parameter)* @takes)) @prototype
(constructor_declaration name: (_) @name parameters: (_ (parameter)* @takes) body: (_)? @body) @function.constructor
[(property_declaration type: (_) @type name: (_) @name) (event_declaration type: (_) @type name: (_) @name)] @member
(type_parameter name: (_) @name) @type_parameter
(parameter type: (_)? @type name: (_) @name @pattern "=" (_) @value .) @parameter
(parameter type: (_)? @type name: (_) @name @pattern) @parameter

; Expressions
(invocation_expression function: (_) @callee arguments: (_ (_)* @given)) @call
(object_creation_expression type: (_) @type arguments: (_ (_)* @given)?) @new
(argument name: (_) @key (_) @value) @entry
[(argument (_) @value) (parenthesized_expression (_) @value)] @same
(cast_expression type: (_) @type value: (_) @value) @cast
(initializer_expression (assignment_expression left: (identifier) @plain)*)
(assignment_expression left: (_) @pattern right: (_) @value) @assign
[(lambda_expression parameters: [(implicit_parameter) @takes (_ (_)* @takes)] body: (_) @body)
 (anonymous_method_expression parameters: (_ (_)* @takes)? (block) @body)
 (indexer_declaration parameters: (_ (parameter)* @takes) [accessors: (_) value: (_)] @body)
 (operator_declaration parameters: (_ (parameter)* @takes) body: (_)? @body)
 (conversion_operator_declaration parameters: (_ (parameter)* @takes) body: (_)? @body)] @lambda

; Statements
[(block) (for_statement) (using_statement) (catch_clause) (switch_section) (switch_expression_arm)] @block
[(arrow_expression_clause) (query_expression)] @block
(variable_declaration type: (_) @type (variable_declarator)+ @pattern) @let
(variable_declarator name: (_) @pattern (_)? @value) @default
(foreach_statement type: (_)? @type left: (_) @pattern right: (_) @value) @each @block
[(declaration_expression type: (_) @type name: (_) @pattern)
 (declaration_pattern type: (_) @type name: (_) @pattern)
 (catch_declaration type: (_) @type name: (_) @pattern)
 (from_clause name: (_) @pattern)
 (let_clause name: (_) @pattern)
 (join_clause name: (_) @pattern)
 (var_pattern name: (_) @pattern)
 (recursive_pattern name: (_) @pattern)] @let
(parenthesized_variable_designation (_)* @pattern) @let
