; The captures are listed in ../source/source.ts.
[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
[(decimal_integer_literal) (decimal_floating_point_literal)] @number
[(true) (false) (null_literal)] @constant

(method_invocation (argument_list) @arguments) @call
(object_creation_expression (argument_list) @arguments) @call
(binary_expression operator: _ @operator) @operation
(array_access) @operation

(method_declaration name: (_) @name (block) @body) @function
(constructor_declaration name: (_) @name (constructor_body) @body) @function
(lambda_expression body: (_) @body) @function
(class_declaration (identifier) @name (superclass)? @bases) @class
(record_declaration (identifier) @name) @class
(enum_declaration (identifier) @name) @class
(interface_declaration (identifier) @name) @class

(variable_declarator name: (_) @name value: (_) @value) @variable
(assignment_expression left: (_) @name right: (_) @value) @assignment
(import_declaration (scoped_identifier) @name) @import

[(array_initializer) (switch_block)] @list
(switch_block_statement_group . (switch_label) @key) @entry
(switch_rule (switch_label) @key) @entry

[(block) (constructor_body)] @block
(if_statement condition: (_) @condition consequence: (_) @body) @if
(ternary_expression condition: (_) @condition) @if
[(for_statement) (enhanced_for_statement) (while_statement)] @loop
(try_statement (block) @body) @try
(try_with_resources_statement (block) @body) @try
(catch_clause (catch_formal_parameter) @caught (block) @body) @catch
(return_statement) @return
(throw_statement) @throw
(assert_statement) @assert
(continue_statement) @noop
[(annotation) (marker_annotation)] @annotation
((annotation name: (_) @name (annotation_argument_list) @rows) (#match? @name "CsvSource$"))
