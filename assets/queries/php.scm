(comment) @comment
[(string) (nowdoc) (text) (string_content)] @string

; Names. A variable's is what follows its `$`, and is never a function's or a class's.
(name) @word
(variable_name (name) @own (#eq? @own "this")) @own
(variable_name (name) @value @pattern @word.field) @same
[(member_access_expression object: (_) @object name: (_) @name @word.field)
 (nullsafe_member_access_expression object: (_) @object name: (_) @name @word.field)] @select
(class_constant_access_expression . (_) @object (name) @name) @static
(relative_scope (#any-of? @own_type "self" "static")) @own_type
(relative_scope) @super
(named_type (name) @value @type_word) @same
(optional_type (_) @value) @same
[(qualified_name) (namespace_name) (namespace_use_declaration) (scoped_property_access_expression)] @opaque

; Declarations
(class_declaration
  name: (_) @name
  (base_clause (_)* @base @type_word)?
  (class_interface_clause (_)* @base @type_word)?) @class
(interface_declaration name: (_) @name (base_clause (_)* @base @type_word)?) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(enum_case name: (_) @name) @enumerator
(const_element . (name) @name) @constant
(property_declaration type: (_)? @type (property_element name: (_ (name) @name) @skipped)+ @skipped) @member
[(function_definition name: (_) @name parameters: (_ (_)* @takes) return_type: (_)? @type body: (_) @body)
 (method_declaration name: (_) @name parameters: (_ (_)* @takes) return_type: (_)? @type body: (_) @body)] @function
(method_declaration name: (_) @name parameters: (_ (_)* @takes) return_type: (_)? @type) @prototype
(simple_parameter type: (_)? @type name: (_) @pattern default_value: (_)? @value) @parameter
(property_promotion_parameter type: (_)? @type name: (_) @pattern default_value: (_)? @value) @parameter.member
(variadic_parameter name: (_) @pattern) @parameter.rest

; Expressions
(function_call_expression function: [(name) @word.method (_)] @callee arguments: (_ (_)* @given)) @call
[(member_call_expression object: (_) @object name: (name) @callee @word.method arguments: (_ (_)* @given))
 (nullsafe_member_call_expression object: (_) @object name: (name) @callee @word.method arguments: (_ (_)* @given))
 (scoped_call_expression scope: (_) @object name: (name) @callee @word.method arguments: (_ (_)* @given))] @call
(object_creation_expression (name) @type @type_word (arguments (_)* @given)?) @new
(argument name: (_) @key (_) @value) @entry
[(argument (_) @value) (parenthesized_expression (_) @value)] @same
[(anonymous_function parameters: (_ (_)* @takes) body: (_) @body)
 (arrow_function parameters: (_ (_)* @takes) body: (_) @body)] @lambda

; Statements. An assignment binds a name, unless a scope around it in its function has that already.
(assignment_expression left: (_) @pattern right: (_) @value) @let.unless_bound
[(augmented_assignment_expression left: (_) @pattern) (update_expression argument: (_) @pattern)] @assign
(foreach_statement . (_) body: (_)? (_) @pattern) @let.unless_bound
[(catch_clause name: (_) @pattern) (static_variable_declaration name: (_) @pattern)] @let.unless_bound
[(pair (_)* @item) (list_literal (_)* @item)] @tuple
(by_ref (_) @pattern) @same
