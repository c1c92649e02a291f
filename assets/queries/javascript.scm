; With no types, a member is declared where it is first given a value.
(member_expression object: (this) @instance @object property: (_) @name) @select
(member_expression object: (_) @object property: (_) @name) @select
(export_statement) @export

[(function_declaration "async"? @mark name: (_) @name parameters: (_ (_)* @takes) body: (_) @body)
 (generator_function_declaration name: (_) @name parameters: (_ (_)* @takes) body: (_) @body)] @function
(function_expression name: (_) @name parameters: (_ (_)* @takes) body: (_) @body) @function.inner
[(function_expression "async"? @mark parameters: (_ (_)* @takes) body: (_) @body)
 (generator_function parameters: (_ (_)* @takes) body: (_) @body)] @lambda.own
(arrow_function "async"? @mark parameter: (_)? @takes parameters: (_ (_)* @takes)? body: (_) @body) @lambda
(method_definition
  ["async" "static" "get" "set"]* @mark
  name: (_) @name
  parameters: (_ (_)* @takes)
  body: (_) @body) @function
[(class_declaration name: (_) @name (class_heritage (_) @base)?)
 (class name: (_) @name (class_heritage (_) @base)?)] @class
(class (class_heritage (_) @base)?) @record.class
(field_definition "static"? @mark property: (_) @name value: (_)? @value) @member
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression)] @value) @function
(call_expression function: (_) @callee arguments: (_ (_)* @given)) @call
(new_expression constructor: (_) @type arguments: (_ (_)* @given)?) @new
(variable_declarator name: (_) @pattern value: (_)? @value) @let
