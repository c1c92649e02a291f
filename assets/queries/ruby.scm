(comment) @comment
[(string) (regex) (heredoc_body) (subshell) (string_array) (character)] @string
(interpolation) @code

; Names
(identifier) @word
(constant) @word
(self) @own
(scope_resolution scope: (_) @object name: (_) @name) @select
(superclass (_) @value) @same

; Definitions
(class name: [(scope_resolution name: (_) @name) @skipped (_) @name] superclass: (_)? @base) @class
(module name: [(scope_resolution name: (_) @name) @skipped (_) @name] body: (_)? @body) @module
(method name: [(setter name: (_) @name) (_) @name] parameters: (_ (_)* @takes)? body: (_)? @body) @function
(singleton_method name: (_) @name parameters: (_ (_)* @takes)? body: (_)? @body) @function
(assignment left: (constant) @name right: (_) @value) @constant
[(optional_parameter name: (_) @pattern value: (_) @value) (keyword_parameter name: (_) @pattern)] @parameter
[(splat_parameter name: (_) @pattern) (hash_splat_parameter name: (_) @pattern)] @rest
(block_parameter name: (_) @pattern) @same

; Expressions
(call receiver: (_)? @object method: (_) @callee @word.method arguments: (_ (_)* @given)?) @call

; Statements. An assignment binds a name, unless a scope around it in its method has that already.
[(block) (do_block) (lambda)] @block
[(block_parameters (identifier)* @pattern) (lambda_parameters (identifier)* @pattern)] @let
(assignment left: (_) @pattern right: (_) @value) @let.unless_bound
(operator_assignment left: (_) @pattern right: (_) @value) @let.unless_bound
[(for pattern: (_) @pattern) (exception_variable (_) @pattern)] @let.unless_bound
[(left_assignment_list (_)* @item) (destructured_left_assignment (_)* @item)] @tuple
(destructured_parameter (_)* @pattern) @let
(rest_assignment (_) @pattern) @rest
