[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string

(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @prototype
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @union
(enum_item name: (_) @name) @enum
(enum_variant name: (_) @name) @enumerator
(trait_item name: (_) @name bounds: (_)? @bases) @trait
(type_item name: (_) @name) @typedef
(associated_type name: (_) @name) @typedef
(mod_item name: (_) @name) @module
(macro_definition name: (_) @name) @macro
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(field_declaration name: (_) @name type: (_) @type) @member
(impl_item
  trait: (_)? @bases
  type: [(type_identifier) @name (generic_type type: (type_identifier) @name)]) @extension

(parameter pattern: (identifier) @name type: (_) @type) @argument
(closure_parameters (identifier) @name @argument)
(let_declaration pattern: (identifier) @name type: (_)? @type) @local
(for_expression pattern: (identifier) @name @local)
(tuple_pattern (identifier) @name @local)
(tuple_struct_pattern "(" (identifier) @name @local)
