; An element with a capital calls its component, and its attributes are that one's first argument.
[(jsx_opening_element name: (_) @callee attribute: (_)* @given (#match? @callee "^[A-Z]|\."))
 (jsx_self_closing_element name: (_) @callee attribute: (_)* @given)] @call.element
[(jsx_opening_element name: (identifier) @plain) (jsx_self_closing_element name: (identifier) @plain)]
(jsx_closing_element name: (identifier) @plain (#match? @plain "^[a-z]"))
(jsx_attribute . (property_identifier) @key (_)? @value) @entry
(jsx_expression (_) @value) @same
