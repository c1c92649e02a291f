(comment) @comment
(string) @string
(interpolation) @code

(function_definition name: (_) @name) @function
(class_definition name: (_) @name superclasses: (_)? @bases) @class
(assignment left: (identifier) @name) @variable
(assignment left: (pattern_list (identifier) @name @variable))
(assignment left: (attribute object: (identifier) @_self attribute: (_) @name) (#eq? @_self "self")) @member

(parameters (identifier) @name @argument)
(default_parameter name: (identifier) @name) @argument
(typed_parameter . (identifier) @name type: (_) @type) @argument
(typed_default_parameter name: (identifier) @name type: (_) @type) @argument
(parameters [(list_splat_pattern (identifier) @name) (dictionary_splat_pattern (identifier) @name)] @argument)
(for_statement left: [(identifier) @name @local (pattern_list (identifier) @name @local)])
(as_pattern_target (identifier) @name) @local
(lambda parameters: (lambda_parameters (identifier) @name @argument)) @within
(_ (for_in_clause left: [(identifier) @name @local (pattern_list (identifier) @name @local)])) @within
(global_statement (identifier) @outer)
(nonlocal_statement (identifier) @outer)
(aliased_import alias: (identifier) @name) @variable
