; Names
(identifier) @word
(attribute object: (identifier) @instance @object attribute: (_) @name (#any-of? @instance "self" "cls")) @select
(attribute object: (_) @object attribute: (_) @name) @select
(member_type (type) @object (identifier) @name) @select
(dotted_name (_)+ @item) @dotted

; Definitions
(decorator (_) @value) @attribute
(function_definition
  "async"? @mark
  name: (_) @name
  type_parameters: (_ (type [(identifier) @generic (constrained_type) @generic @type_parameter])* @skipped)?
  parameters: (_ [(keyword_separator) (positional_separator)]* (_)* @takes)
  return_type: (_)? @type
  body: (_) @body) @function
(class_definition
  name: (_) @name
  type_parameters: (_ (type [(identifier) @generic (constrained_type) @generic @type_parameter])* @skipped)?
  superclasses: (_ (keyword_argument)* (_)* @base)?
  body: (_) @body) @class
(type_alias_statement
  left: (type
    [(identifier) @name
     (generic_type (identifier) @name (type_parameter (type (identifier) @generic)* @skipped)) @skipped]) @skipped
  right: (_) @type) @typedef
(lambda parameters: (_ [(keyword_separator) (positional_separator)]* (_)* @takes)? body: (_) @body) @lambda
(default_parameter name: (_) @pattern value: (_) @value) @parameter
(typed_parameter [(list_splat_pattern) (dictionary_splat_pattern)] @pattern type: (_) @type) @parameter.rest
(typed_parameter type: (_) @type (_) @pattern) @parameter
(typed_default_parameter name: (_) @pattern type: (_) @type value: (_) @value) @parameter
[(list_splat_pattern (_) @pattern) (splat_pattern (_) @pattern)] @rest
(dictionary_splat_pattern (_) @pattern) @rest.keywords

; Imports
(import_statement name: [(dotted_name) @specifier (aliased_import name: (_) @specifier)]+ @path) @import
(import_from_statement module_name: (_) @from @specifier (wildcard_import)) @wildcard
(import_from_statement module_name: (_) @from @specifier name: (_)+ @path) @import
(aliased_import name: (_) @path alias: (_) @name) @import
(global_statement (_)+ @item) @outer.global
(nonlocal_statement (_)+ @item) @outer

; Types. A string in one is code, but for that of `Literal["name"]`.
(type (string (string_content) @value @embedded) @plain) @same
(type (_) @value) @same
(generic_type (identifier) @object (type_parameter (_)* @skipped) (#eq? @object "Literal")) @plain
(generic_type (identifier) @object (type_parameter (_)* @item)) @apply
(union_type (_)* @item) @either
(constrained_type . (type (identifier) @name) @skipped (_) @base) @plain
(subscript
  value: (_) @object
  subscript: [(string (string_content) @item @embedded) (_) @item]*
  (#match? @object "^(\w+\.)?(Optional|Union|Type|List|Dict|Set|Tuple|Iterable|Iterator|Sequence|Callable)$")) @apply

; Expressions
[(string) (concatenated_string)] @literal.str
(integer) @literal.int
(float) @literal.float
[(true) (false)] @literal.bool
(none) @null
[(list (_)* @item) (list_comprehension body: (_) @item) @block] @literal.list
[(set (_)* @item) (set_comprehension body: (_) @item) @block] @literal.set
(generator_expression body: (_) @item) @literal.Generator @block
(dictionary (pair key: (_) @key value: (_) @item)*) @literal.dict
(dictionary_comprehension body: (pair key: (_) @key value: (_) @item)) @literal.dict @block
[(tuple (_)* @item) (expression_list (_)* @item) (pattern_list (_)* @item) (tuple_pattern (_)* @item)] @tuple
(call function: (identifier) @callee (#eq? @callee "super")) @super
(call function: (identifier) @callee arguments: (_ . (_) @value (_) @type) (#eq? @callee "isinstance")) @is
(call
  function: (_) @callee
  arguments: (_ . [(string (string_content) @type @embedded) (_) @type] (_) @value)
  (#any-of? @callee "cast" "typing.cast" "t.cast")) @cast
(call
  function: (_) @callee
  arguments: (_ (keyword_argument value: [(string (string_content) @base @embedded) (_) @base])?)
  (#any-of? @callee "TypeVar" "typing.TypeVar" "t.TypeVar")) @type_parameter
(call function: (_) @callee arguments: [(generator_expression) @given (_ (_)* @given)]) @call
(keyword_argument name: (_) @key value: (_) @value) @entry
[(list_splat (_) @value) (dictionary_splat (_) @value)] @rest
(subscript value: (_) @value subscript: (slice)) @same
(subscript value: (_) @object subscript: (_)* @item) @index
[(parenthesized_expression (_) @value) (unary_operator argument: (_) @value)] @same
(await (_) @value) @protocol.await
(binary_operator left: (_) @item operator: "|" right: (_) @item) @operator.union
(binary_operator left: (_) @item right: (_) @item) @operator
(boolean_operator left: (_) @item operator: "and" right: (_) @item) @and
(boolean_operator left: (_) @item right: (_) @item) @or
(not_operator argument: (_) @value) @not
(comparison_operator) @literal.bool
(conditional_expression . (_) @then (_) @condition (_) @else) @if
(yield (_)? @value) @return.yield

; Statements. A name that a function assigns anywhere is its own everywhere.
(assignment left: (_) @pattern type: (_)? @type right: (_)? @value) @var
(augmented_assignment left: (_) @pattern) @assign.again
(named_expression name: (_) @pattern value: (_) @value) @var
(for_statement "async" left: (_) @pattern right: (_) @value) @each.async_each
(for_in_clause "async" left: (_) @pattern right: (_) @value) @each.async_each
[(for_statement left: (_) @pattern right: (_) @value) (for_in_clause left: (_) @pattern right: (_) @value)] @each
(with_statement "async" (with_clause (with_item value: (as_pattern) @each.async_enter)*))
(with_item value: (as_pattern) @each.enter)
(except_clause value: (as_pattern) @each.catch)
(as_pattern (case_pattern) @item (identifier) @item) @either
(as_pattern . (_) @value alias: (_) @pattern) @plain
(as_pattern_target (_) @pattern) @same
(if_statement condition: (_) @condition consequence: (_) @then alternative: (_)* @else) @if
(elif_clause condition: (_) @condition consequence: (_) @then) @if
(while_statement) @plain.loop
(assert_statement . (_) @condition) @assert
(return_statement (_)? @value) @return
[(raise_statement) (continue_statement) (break_statement)] @leave
(block (_)? @value .) @plain

; Patterns
(match_statement subject: (_) @value body: (_ (_)* @item)) @match
(case_clause (case_pattern)* @pattern) @arm
(case_pattern (dotted_name . (identifier) @pattern .) @skipped) @same
(case_pattern (_) @pattern) @same
(class_pattern . (dotted_name) @type [(case_pattern (keyword_pattern) @item) @skipped (_) @item]*) @shape
(keyword_pattern . (identifier) @key [(dotted_name . (identifier) @pattern .) @skipped (_) @pattern]) @entry
(list_pattern (_)* @item) @sequence
(dict_pattern value: (_)* @item) @shape
(union_pattern (_)* @item) @either
