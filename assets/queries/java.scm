[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string

(class_declaration name: (_) @name superclass: (_)? @bases interfaces: (_)? @bases) @class
(record_declaration name: (_) @name interfaces: (_)? @bases) @class
(interface_declaration name: (_) @name (extends_interfaces)? @bases) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name) @enumerator
(method_declaration name: (_) @name body: (_)) @function
(method_declaration name: (_) @name) @prototype
(annotation_type_element_declaration name: (_) @name) @prototype
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @member))
(constructor_declaration name: (_) @name) @function
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name)) @member
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant

(formal_parameter type: (_) @type name: (_) @name) @argument
(catch_formal_parameter name: (_) @name) @local
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @name)) @local
(enhanced_for_statement name: (_) @name @local)
