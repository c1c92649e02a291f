(comment) @comment
(string) @string

(identifier) @word
(message_or_enum_type (identifier)+ @item @type_word) @dotted
(type (_) @value) @same
[(option) (field_options) (enum_value_option) (reserved)] @opaque

(package (full_ident) @name @opaque) @package
(import "public"? @mark path: (_) @from) @import
(message (message_name (_) @name)) @struct
(enum (enum_name (_) @name)) @enum
(enum_field (identifier) @name) @enumerator
[(field (type) @type (identifier) @name) (oneof_field (type) @type (identifier) @name)] @member
(map_field (type) @type (identifier) @name) @member
(oneof (identifier) @name) @constant
(service (service_name (_) @name)) @interface
(rpc (rpc_name (_) @name)) @function
