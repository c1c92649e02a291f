(field_definition property: (_) @name) @member
(formal_parameters [(identifier) @name (assignment_pattern left: (identifier) @name)] @argument)
