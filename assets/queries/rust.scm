; Names
[(type_identifier (#eq? @own_type "Self")) (identifier)] @own_type
(type_identifier) @type_word
(primitive_type) @type_word
[(identifier) (field_identifier) (shorthand_field_identifier) (super) (crate)] @word
(self) @own
(lifetime (identifier) @plain)
(label (identifier) @plain)
(field_expression value: (_) @object field: (integer_literal) @item) @index.field
(field_expression value: (_) @object field: (_) @name) @select
(scoped_identifier path: [(self) @word (_)]? @object name: (_) @name) @static
(scoped_type_identifier path: [(self) @word (_)]? @object name: (_) @name) @static

; Items
[(token_tree) (token_tree_pattern)] @opaque
(attribute_item) @attribute
(attribute (identifier) @plain)
(function_item
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  parameters: (_ [(self_parameter) (parameter pattern: (self))]? @receiver (attribute_item)* (_)* @takes)
  return_type: (_)? @type
  body: (_) @body) @function
(function_signature_item
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  parameters: (_ [(self_parameter) (parameter pattern: (self))]? @receiver (attribute_item)* (_)* @takes)
  return_type: (_)? @type) @prototype
(struct_item
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  body: (ordered_field_declaration_list type: (_)* @item)?) @struct
(union_item name: (_) @name type_parameters: (_ (_)* @generic)?) @union
(enum_item name: (_) @name type_parameters: (_ (_)* @generic)?) @enum
(enum_variant name: (_) @name body: (ordered_field_declaration_list type: (_)* @item)?) @enumerator
(field_declaration name: (_) @name type: (_) @type) @member
(trait_item
  name: (_) @name
  type_parameters: (_ (_)* @generic)?
  bounds: (_ [(lifetime) (removed_trait_bound)]* (_)* @base)?) @trait
(impl_item type_parameters: (_ (_)* @generic)? trait: (_)? @base type: (_) @type) @extension
(type_item name: (_) @name type_parameters: (_ (_)* @generic)? type: (_) @type) @typedef
(associated_type name: (_) @name bounds: (_ [(lifetime) (removed_trait_bound)]* (_)* @base)?) @typedef
(mod_item name: (_) @name body: (_) @body) @module
(mod_item name: (_) @name) @module.file
(macro_definition name: (_) @name (macro_rule)* @item) @macro
(macro_rule left: (_) @key right: (_) @value @embedded) @block
(const_item name: (_) @name type: (_) @type) @constant
(static_item name: (_) @name type: (_) @type) @variable
(type_parameter
  name: (_) @name
  bounds: (_ [(lifetime) (removed_trait_bound)]* (_)* @base)?
  default_type: (_)? @type) @type_parameter
(const_parameter name: (_) @name) @type_parameter
(where_predicate left: (_) @type bounds: (_ [(lifetime) (removed_trait_bound)]* (_)* @base)) @bound
(parameter pattern: (_)? @pattern type: (_) @type) @parameter

; Imports
(use_declaration argument: [(use_list (_)* @path) (_) @path]) @import
(use_as_clause path: [(self) @word (_)] @path alias: (_) @name) @import
(scoped_use_list path: [(self) @word (_)]? @from list: (_ [(self) @word (_)]* @path)) @import
(use_wildcard [(self) @word (_)] @from) @wildcard
(extern_crate_declaration name: (_) @path alias: (_)? @name) @import.crate

; Types
(generic_type type: (_) @object type_arguments: (_ (lifetime)* (_)* @item)) @apply
(generic_type_with_turbofish type: (_) @object type_arguments: (_ (lifetime)* (_)* @item)) @apply
(generic_function function: (_) @object type_arguments: (_ (lifetime)* (_)* @item)) @apply
(type_binding name: (_) @key type: (_) @value) @entry
[(reference_type type: (_) @value) (pointer_type type: (_) @value) (bracketed_type (_) @value)] @same
[(abstract_type trait: (_) @value) (dynamic_type trait: (_) @value)] @same
(higher_ranked_trait_bound type: (_) @value) @same
(qualified_type type: (_) @item alias: (_) @item) @all.qualified
(bounded_type . (_) @value (lifetime)) @same
(bounded_type [(lifetime) (removed_trait_bound)]* (_)* @item) @all
(array_type element: (_) @item) @builtin.slice
(tuple_type "," (_)* @item) @tuple
(tuple_type (_) @value) @same
(function_type parameters: (_ (_)* @takes) return_type: (_)? @type) @signature
(never_type) @leave

; Expressions
[(string_literal) (raw_string_literal)] @literal.str
(integer_literal) @literal.integer
(float_literal) @literal.f64
(char_literal) @literal.char
(boolean_literal) @literal.bool
(array_expression length: (_)? (attribute_item)* (_)* @item) @literal.slice
(range_expression (_)* @item) @literal.Range
(tuple_expression (attribute_item)* (_)* @item) @tuple
(call_expression function: (_) @callee arguments: (_ (attribute_item)* (_)* @given)) @call
(macro_invocation macro: (_) @callee (token_tree) @value @embedded.arm (#match? @callee "matches$")) @call.macro
(macro_invocation macro: (_) @callee (token_tree) @value @embedded) @call.macro
(struct_expression name: (_) @type body: (_ (_)* @item)) @construct
(base_field_initializer (_) @value) @rest
(field_initializer field: (_) @key value: (_) @value) @entry
(shorthand_field_initializer (identifier) @key @value) @entry
(index_expression . (_) @object (_) @item) @index
(type_cast_expression value: (_) @value type: (_) @type) @cast
(try_expression (_) @value) @protocol.try
(await_expression (_) @value) @protocol.await
(unary_expression "*" (_) @value) @protocol.deref
[(unary_expression (_) @value) (reference_expression value: (_) @value) (parenthesized_expression (_) @value)] @same
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">=" "&&" "||"]) @literal.bool
(binary_expression left: (_) @item right: (_) @item) @operator
(closure_expression parameters: (_ [(_) "_"]* @takes) return_type: (_)? @type body: (_) @body) @lambda
[(assignment_expression left: (_) @pattern right: (_) @value) (compound_assignment_expr left: (_) @pattern)] @assign

; Statements
(block (_)? @value .) @same @block
[(unsafe_block (_) @value) (else_clause (_) @value)] @same
(expression_statement [(return_expression) (break_expression) (continue_expression)]) @leave
(expression_statement ";") @plain
(expression_statement (_) @value) @same
(return_expression (_)? @value) @return
[(break_expression) (continue_expression)] @leave
(if_expression condition: (_) @condition consequence: (_) @then alternative: (_)? @else) @if @block
(while_expression) @block
(for_expression pattern: (_) @pattern value: (_) @value) @each @block
(match_expression value: (_) @value body: (_ (_)* @item)) @match
(match_arm pattern: (_ condition: (_)? (_)? @pattern) value: (_) @value) @arm @block
(let_declaration pattern: (_) @pattern type: (_)? @type value: (_)? @value alternative: (_)? @else) @let
(let_condition pattern: (_) @pattern value: (_) @value) @let

; Patterns
(tuple_pattern [(_) "_"]* @item) @tuple
(slice_pattern (_)* @item) @sequence
(tuple_struct_pattern type: (_) @type [(_) "_"]* @item) @shape
(struct_pattern type: (_) @type (_)* @item) @shape
(field_pattern name: (_) @key pattern: (_) @pattern) @entry
(field_pattern name: (_) @key @pattern) @entry
(remaining_field_pattern) @rest
(or_pattern (_)* @item) @either
[(mut_pattern (_)* @pattern) (ref_pattern (_)* @pattern) (reference_pattern (_)* @pattern)] @same
(captured_pattern (_)* @pattern) @same
