(abstract_class_declaration name: (_) @name (class_heritage)? @bases) @class
(interface_declaration name: (_) @name (extends_type_clause)? @bases) @interface
(type_alias_declaration name: (_) @name) @typedef
(enum_declaration name: (_) @name) @enum
(enum_body [(property_identifier) @name (enum_assignment name: (_) @name)] @enumerator)
(internal_module name: (identifier) @name) @namespace
(function_signature name: (_) @name) @prototype
(method_signature name: (_) @name) @prototype
(abstract_method_signature name: (_) @name) @prototype
(public_field_definition name: (_) @name) @member
(interface_body (property_signature name: (_) @name) @member)
(required_parameter pattern: (identifier) @name type: (_)? @type) @argument
(optional_parameter pattern: (identifier) @name type: (_)? @type) @argument
