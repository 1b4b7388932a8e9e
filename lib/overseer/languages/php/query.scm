; The captures are listed in ../source/source.ts.
(comment) @comment
[(string) (encapsed_string)] @string
[(heredoc) (nowdoc)] @text
[(integer) (float)] @number
[(boolean) (null)] @constant

(function_call_expression (arguments) @arguments) @call
(member_call_expression (arguments) @arguments) @call
(nullsafe_member_call_expression (arguments) @arguments) @call
(scoped_call_expression (arguments) @arguments) @call
(object_creation_expression (arguments) @arguments) @call
(binary_expression operator: _ @operator) @operation
(subscript_expression) @operation

(function_definition name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name body: (_) @body) @function
(anonymous_function body: (_) @body) @function
(arrow_function body: (_) @body) @function
(class_declaration name: (_) @name (base_clause)? @bases) @class
(trait_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @declaration
(enum_declaration name: (_) @name) @declaration

(const_element . (name) @name (_) @value) @variable
(property_element name: (_) @name default_value: (_) @value) @variable
(assignment_expression left: (_) @name right: (_) @value) @assignment
(augmented_assignment_expression left: (variable_name) @name) @assignment
(namespace_use_declaration (namespace_use_clause) @name) @import

[(array_creation_expression) (switch_block) (match_block)] @list
(array_element_initializer . (_) @key "=>") @entry
(case_statement value: (_) @key) @entry
(match_conditional_expression (match_condition_list) @key) @entry

(compound_statement) @block
(if_statement condition: (_) @condition body: (_) @body) @if
(else_if_clause condition: (_) @condition body: (_) @body) @if
(conditional_expression condition: (_) @condition) @if
[(for_statement) (foreach_statement) (while_statement)] @loop
(try_statement body: (_) @body) @try
(catch_clause type: (_) @caught body: (_) @body) @catch
(return_statement) @return
(throw_expression) @throw
(continue_statement) @noop
(attribute_group) @annotation
