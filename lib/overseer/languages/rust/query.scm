; The captures are listed in ../source/source.ts.
[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
[(integer_literal) (float_literal)] @number
(boolean_literal) @constant

(call_expression (arguments) @arguments) @call
(macro_invocation (token_tree) @arguments) @call
(binary_expression operator: _ @operator) @operation
[(index_expression) (range_expression) (range_pattern)] @operation

(function_item name: (_) @name (block) @body) @function
(closure_expression body: (_) @body) @function
(mod_item (identifier) @name) @class
(struct_item (type_identifier) @name) @class
(impl_item type: (_) @name) @class
(enum_item (type_identifier) @name) @declaration
(trait_item (type_identifier) @name) @declaration
(type_item name: (_) @name) @declaration

(let_declaration pattern: (_) @name value: (_) @value) @variable
(const_item name: (_) @name value: (_) @value) @variable
(static_item name: (_) @name value: (_) @value) @variable
(assignment_expression left: (_) @name right: (_) @value) @assignment
(compound_assignment_expr left: (identifier) @name) @assignment

[(array_expression) (tuple_expression) (tuple_pattern) (match_block)] @list
((match_arm pattern: (_) @caught value: (_) @body) @catch (#match? @caught "^Err\\(_\\w*\\)$"))
(match_arm pattern: (_) @key) @entry

(block) @block
(if_expression condition: (_) @condition consequence: (_) @body) @if
[(for_expression) (while_expression) (loop_expression)] @loop
(return_expression) @return
[(continue_expression) (unit_expression)] @noop
[(attribute_item) (inner_attribute_item)] @annotation

; What a macro is given is only tokens. These are the calls and the tests among them.
(token_tree (identifier) @call . (token_tree) @call @arguments)
(token_tree "#" @annotation . (token_tree) @annotation)
(token_tree "fn" @function . (identifier) @name . (token_tree) . (token_tree) @function @body)
