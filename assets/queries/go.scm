(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string

(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @container
    (generic_type type: (_) @container)
    (pointer_type [(type_identifier) @container (generic_type type: (_) @container)])]))
  name: (_) @name) @function
(method_elem name: (_) @name) @prototype
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @typedef
(type_alias name: (_) @name) @typedef
(field_declaration name: (_) @name type: (_) @type) @member
(const_spec (identifier) @name) @constant
(var_spec (identifier) @name) @variable

(parameter_declaration name: (_) @name type: (_) @type) @argument
(variadic_parameter_declaration name: (_) @name) @argument
(short_var_declaration left: (expression_list (identifier) @name)) @local
(range_clause left: (expression_list (identifier) @name) ":=") @local
