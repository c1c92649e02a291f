; Names
[(type_identifier) (predefined_type)] @type_word
(this_type) @own_type
(member_expression object: (_) @object property: (_) @name) @select
[(nested_type_identifier module: (_) @object name: (_) @name)
 (nested_identifier object: (_) @object property: (_) @name)] @static

; Functions
[(function_declaration
   "async"? @mark
   name: (_) @name
   type_parameters: (_ (_)* @generic)?
   parameters: (_ (_ pattern: (this))? @receiver (_)* @takes)
   return_type: (_)? @type
   body: (_) @body)
 (generator_function_declaration
   name: (_) @name
   type_parameters: (_ (_)* @generic)?
   parameters: (_ (_ pattern: (this))? @receiver (_)* @takes)
   return_type: (_)? @type
   body: (_) @body)
 (method_definition
   ["async" "static" "get" "set"]* @mark
   name: (_) @name
   type_parameters: (_ (_)* @generic)?
   parameters: (_ (_ pattern: (this))? @receiver (_)* @takes)
   return_type: (_)? @type
   body: (_) @body)] @function
[(function_signature
   name: (_) @name
   type_parameters: (_ (_)* @generic)?
   parameters: (_ (_ pattern: (this))? @receiver (_)* @takes)
   return_type: (_)? @type)
 (method_signature
   ["static" "get" "set"]* @mark
   name: (_) @name
   type_parameters: (_ (_)* @generic)?
   parameters: (_ (_ pattern: (this))? @receiver (_)* @takes)
   return_type: (_)? @type)
 (abstract_method_signature
   ["get" "set"]* @mark
   name: (_) @name
   type_parameters: (_ (_)* @generic)?
   parameters: (_ (_ pattern: (this))? @receiver (_)* @takes)
   return_type: (_)? @type)] @prototype
(function_expression
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  parameters: (_ (_ pattern: (this))? @receiver (_)* @takes)
  return_type: (_)? @type
  body: (_) @body) @function.inner
[(function_expression
   "async"? @mark
   type_parameters: (_ (_)* @generic)?
   parameters: (_ (_ pattern: (this))? @receiver (_)* @takes)
   return_type: (_)? @type
   body: (_) @body)
 (generator_function parameters: (_ (_)* @takes) return_type: (_)? @type body: (_) @body)] @lambda.own
(arrow_function
  "async"? @mark
  type_parameters: (_ (_)* @generic)?
  parameter: (_)? @takes
  parameters: (_ (_)* @takes)?
  return_type: (_)? @type
  body: (_) @body) @lambda
(required_parameter
  [(accessibility_modifier) "readonly"]+
  pattern: (_) @pattern
  type: (_)? @type
  value: (_)? @value) @parameter.member
(optional_parameter
  [(accessibility_modifier) "readonly"]+
  pattern: (_) @pattern
  "?" @mark
  type: (_)? @type) @parameter.member
(required_parameter name: (_) @plain type: (_) @type) @parameter
(required_parameter pattern: (_) @pattern type: (_)? @type value: (_)? @value) @parameter
(optional_parameter pattern: (_)? @pattern "?" @mark type: (_)? @type value: (_)? @value) @parameter

; Declarations
[(class_declaration
   name: (_) @name
   type_parameters: (_ (_)* @generic)?
   (class_heritage (extends_clause)? @base (implements_clause (_)* @base)?)?)
 (abstract_class_declaration
   name: (_) @name
   type_parameters: (_ (_)* @generic)?
   (class_heritage (extends_clause)? @base (implements_clause (_)* @base)?)?)
 (class
   name: (_) @name
   type_parameters: (_ (_)* @generic)?
   (class_heritage (extends_clause)? @base (implements_clause (_)* @base)?)?)] @class
(class (class_heritage (extends_clause)? @base (implements_clause (_)* @base)?)?) @record.class
(extends_clause value: (_) @object type_arguments: (_ (_)* @item)?) @apply
(interface_declaration name: (_) @name type_parameters: (_ (_)* @generic)? (extends_type_clause (_)* @base)?) @interface
(type_alias_declaration name: (_) @name type_parameters: (_ (_)* @generic)? value: (_) @type) @typedef
(enum_declaration name: (_) @name) @enum
(enum_body name: (_)* @word.enumerator)
(enum_assignment name: (_) @name) @enumerator
[(internal_module name: (_) @name body: (_)? @body) (module name: (_) @name body: (_)? @body)] @namespace
(public_field_definition "static"? @mark name: (_) @name type: (_)? @type value: (_)? @value) @member
(property_signature name: (_) @name type: (_)? @type) @member
(type_parameter name: (_) @name constraint: (_ (_) @base)? value: (_ (_) @type)?) @type_parameter
[(infer_type . (_) @name) (mapped_type_clause name: (_) @name)] @type_parameter
(import_require_clause (identifier) @name source: (_) @from @specifier) @import
(export_statement "=" (_) @value) @export
(export_statement) @export
(variable_declarator
  name: (identifier) @name
  type: (_)? @type
  value: [(arrow_function) (function_expression)] @value) @function
(variable_declarator name: (_) @pattern type: (_)? @type value: (_)? @value) @let

; Types
(type_annotation (_) @value) @same
[(parenthesized_type (_) @value) (readonly_type (_) @value) (optional_type (_) @value) (literal_type (_) @value)] @same
(type_predicate_annotation (type_predicate name: (_) @value type: (_) @type)) @is
(asserts_annotation (asserts (type_predicate name: (_) @value type: (_) @type))) @is.asserted
(generic_type name: (_) @object type_arguments: (_ (_)* @item)) @apply
(instantiation_expression type_arguments: (_ (_)* @item) (_) @object) @apply
(array_type (_) @item) @builtin.Array
(tuple_type (_)* @item) @tuple
(union_type (_)* @item) @either
(conditional_type consequence: (_) @item alternative: (_) @item) @either.guessed @block
(intersection_type (_)* @item) @all
(lookup_type . (_) @object (_) @item) @index
(type_query (_) @value) @type_of
; `{ [K in keyof T]: T[K] }` has the members of `T`. With another type after the colon, theirs may differ.
(object_type
  (index_signature (mapped_type_clause type: (index_type_query (_) @value)) type: (_ (lookup_type)))) @same @block
(object_type (index_signature (mapped_type_clause type: (index_type_query (_) @item)))) @either.guessed @block
(object_type) @record
[(function_type
   type_parameters: (_ (_)* @generic)?
   parameters: (_ (_ pattern: (this))? @receiver (_)* @takes)
   return_type: (_) @type)
 (call_signature
   type_parameters: (_ (_)* @generic)?
   parameters: (_ (_ pattern: (this))? @receiver (_)* @takes)
   return_type: (_)? @type)] @signature
[(construct_signature type_parameters: (_ (_)* @generic)? parameters: (_ (_)* @takes) type: (_)? @type)
 (constructor_type type_parameters: (_ (_)* @generic)? parameters: (_ (_)* @takes) type: (_) @type)] @signature.new
(index_signature name: (_)? @plain type: (_) @type) @signature.index

; Expressions
(call_expression function: (_) @callee type_arguments: (_ (_)* @generic)? arguments: (_ (_)* @given)) @call
(new_expression constructor: (_) @type type_arguments: (_ (_)* @generic)? arguments: (_ (_)* @given)?) @new
(as_expression . (_) @value (_) @type) @cast
(satisfies_expression . (_) @value (_) @type) @same
[(as_expression . (_) @value) (non_null_expression (_) @value)] @same
