; The captures are listed in ../source/source.ts.
(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
[(int_literal) (float_literal)] @number
[(true) (false) (nil)] @constant

(call_expression (argument_list) @arguments) @call
(binary_expression operator: _ @operator) @operation
[(index_expression) (slice_expression)] @operation

(function_declaration (identifier) @name (block) @body) @function
(method_declaration (field_identifier) @name (block) @body) @function
(func_literal (block) @body) @function
(type_spec name: (_) @name) @declaration
(field_declaration (field_identifier) @name) @declaration

(short_var_declaration left: (_) @name right: (_) @value) @variable
(var_spec . (identifier) @name (expression_list) @value) @variable
(const_spec . (identifier) @name (expression_list) @value) @variable
(assignment_statement left: (_) @name right: (_) @value) @assignment
(import_spec path: (_) @name) @import

[(literal_value) (expression_switch_statement) (type_switch_statement) (select_statement)] @list
(keyed_element key: (_) @key) @entry
(expression_case (expression_list) @key) @entry

(block) @block
((if_statement condition: (_) @caught consequence: (_) @body) @catch
  (#match? @caught "^\\w*[eE]rr != nil$"))
(if_statement condition: (_) @condition consequence: (_) @body) @if
(for_statement) @loop
(return_statement) @return
(continue_statement) @noop
