; The captures are listed in ../source/source.ts.
(comment) @comment
(string) @string
[(integer) (float)] @number
[(true) (false) (none)] @constant

(call arguments: (_) @arguments) @call
(comparison_operator operators: _ @operator) @operation
(boolean_operator operator: _ @operator) @operation
(binary_operator operator: _ @operator) @operation
(subscript) @operation

(function_definition (identifier) @name (block) @body) @function
(lambda body: (_) @body) @function
(class_definition (identifier) @name (argument_list)? @bases) @class

(assignment left: (_) @name right: (_) @value) @assignment
(augmented_assignment left: (identifier) @name) @assignment
(import_from_statement module_name: (_) @name) @import
(import_statement name: (_) @name) @import

[(list) (tuple) (set) (dictionary) (tuple_pattern) (list_pattern)] @list
(pair key: (_) @key) @entry
(case_clause . (case_pattern) @key) @entry

(block) @block
(if_statement condition: (_) @condition (block) @body) @if
(elif_clause condition: (_) @condition (block) @body) @if
(conditional_expression) @if
[(for_statement) (while_statement) (for_in_clause)] @loop
(try_statement (block) @body) @try
(except_clause value: (_)? @caught (block) @body) @catch
((with_statement (with_clause) @caught (block) @body) @try (#match? @caught "^[\\w.]*suppress\\("))
(return_statement) @return
(raise_statement) @throw
(assert_statement) @assert
[(pass_statement) (continue_statement) (ellipsis)] @noop
(decorator) @annotation

((attribute attribute: (identifier) @name) @skip
  (#match? @name "^(skip|skipif|xfail|importorskip|skipIf|skipUnless|expectedFailure|skipTest)$"))
