; What JavaScript and TypeScript share. It comes before their own files.

; Names
[(identifier) (property_identifier) (private_property_identifier) (shorthand_property_identifier_pattern)] @word
(this) @own
(super) @super
(member_expression
  object: (_) @exports @object
  property: (_) @name
  (#any-of? @exports "exports" "module.exports")) @select

; Imports
(import_statement
  (import_clause
    (identifier)? @fallback
    (namespace_import (_) @name)?
    (named_imports (_)* @path)?)?
  source: (_) @from @specifier) @import
(import_specifier name: (_) @path @word alias: (_)? @name) @import
(export_statement (export_clause (_)* @path) source: (_) @from @specifier) @import.export
(export_statement (namespace_export (_) @name) source: (_) @from @specifier) @import.export
(export_statement source: (_) @from @specifier) @wildcard.export
(export_statement (export_clause (_)* @path)) @import.export
(export_specifier name: (_) @path @word alias: (_)? @name @word) @import.export
(export_statement "default" [declaration: (_) value: (_)] @fallback) @export
(assignment_expression left: (_) @_whole right: (_) @value (#eq? @_whole "module.exports")) @export
(variable_declarator
  name: [(identifier) @name (object_pattern (shorthand_property_identifier_pattern)+ @path) @skipped]
  value: (call_expression function: (identifier) @_call arguments: (_ . (string) @from @specifier)) @skipped
  (#eq? @_call "require")) @import
(call_expression function: (identifier) @_call arguments: (_ . (string) @from @specifier)
  (#eq? @_call "require")) @import
(call_expression function: (import) arguments: (_ . (string) @from @specifier)) @import.promise

; Functions that go by the name of what holds them
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)] @value) @function
(assignment_expression
  left: (member_expression object: (_) @exports property: (_) @name) @skipped
  right: [(arrow_function) (function_expression)] @value
  (#any-of? @exports "exports" "module.exports")) @function
(assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @container property: (_) @_holder) @skipped
    property: (_) @name) @skipped
  right: [(arrow_function) (function_expression)] @value
  (#eq? @_holder "prototype")) @function
(assignment_expression
  left: (member_expression object: (_) @object property: (_) @name) @skipped
  right: [(arrow_function) (function_expression)] @value) @function

; Expressions
[(string) (template_string)] @literal.String
(number) @literal.Number
(regex) @literal.RegExp
[(true) (false)] @literal.Boolean
[(null) (undefined)] @null
(array (_)* @item) @literal.Array
(object (spread_element)* @base) @bundle
(pair key: (_) @name value: (_) @value) @member
(shorthand_property_identifier) @word.shorthand
(spread_element (_) @value) @rest
(subscript_expression object: (_) @object index: (_) @item) @index
(parenthesized_expression . (_) @value) @same
(sequence_expression (_) @value .) @same
(await_expression (_) @value) @protocol.await
(ternary_expression condition: (_) @condition consequence: (_) @then alternative: (_) @else) @if
(binary_expression left: (_) @value operator: "instanceof" right: (_) @type) @is
(binary_expression left: (_) @item operator: "&&" right: (_) @item) @and
(binary_expression left: (_) @item operator: ["||" "??"] right: (_) @item) @or
(binary_expression left: (_) @item operator: ["===" "=="] right: (_) @item) @operator.equal
(binary_expression left: (_) @item operator: ["!==" "!="] right: (_) @item) @operator.unequal
(binary_expression left: (_) @item operator: ["+" "-" "*" "/" "%"] right: (_) @item) @operator
(unary_expression operator: "!" argument: (_) @value) @not
(assignment_expression left: (_) @pattern right: (_) @value) @assign
(augmented_assignment_expression left: (_) @pattern right: (_) @value) @assign.again
(update_expression argument: (_) @pattern) @assign.again
(yield_expression (_)? @value) @return.yield

; Statements
(statement_block (_)? @value .) @block
(switch_body) @block
[(for_statement) (while_statement) (do_statement)] @plain.loop @block
(variable_declaration (variable_declarator name: (identifier) value: [(arrow_function) (function_expression)])+)
(variable_declaration (variable_declarator value: (call_expression function: (_) @_call))+ (#eq? @_call "require"))
(variable_declaration (_)* @var)
(for_in_statement kind: ["var" "let" "const"] left: (_) @pattern operator: "of" right: (_) @value) @each @block
(for_in_statement kind: ["var" "let" "const"] left: (_) @pattern) @each @block
(catch_clause parameter: (_)? @pattern) @let @block
(if_statement condition: (_) @condition consequence: (_) @then alternative: (_)? @else) @if
(switch_statement value: (_) @value) @match
(switch_case value: (_) @key) @arm
(return_statement (_)? @value) @return
[(throw_statement) (break_statement) (continue_statement)] @leave

; Patterns
(object_pattern (_)* @item) @shape
(array_pattern [(_) @item "," @mark]*) @sequence
(pair_pattern key: (_) @key value: (_) @pattern) @entry
(assignment_pattern left: (_) @pattern right: (_) @value) @default
(object_assignment_pattern left: (_) @pattern right: (_) @value) @default
(rest_pattern (_) @pattern) @rest
