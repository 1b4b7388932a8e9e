; The captures and settings are listed in ../source/sites.ts.
(if_statement condition: (parenthesized_expression (_) @condition) body: (_) @body)
(else_if_clause condition: (parenthesized_expression (_) @condition) body: (_) @body)
(conditional_expression condition: (_) @condition)
(while_statement condition: (parenthesized_expression (_) @loop))
(binary_expression left: (_) @left operator: _ @operator right: (_) @right) @operation
(augmented_assignment_expression left: (_) @left operator: _ @operator right: (_) @right) @operation
(function_call_expression function: (name) @name (arguments . (argument) @kept .)) @call
(binary_expression [(string) (encapsed_string)] @literal)
(argument [(string) (encapsed_string) (boolean)] @literal)

(expression_statement [(function_call_expression) (member_call_expression) (scoped_call_expression)
  (augmented_assignment_expression) (update_expression) (throw_expression)
  (assignment_expression left: [(member_access_expression) (subscript_expression)])]) @droppable
(if_statement body: (compound_statement
  [(return_statement) (break_statement) (continue_statement)] @droppable))
(return_statement (_) @returned)

((compound_statement [(expression_statement) (return_statement) (if_statement) (for_statement)
  (foreach_statement) (while_statement) (switch_statement) (try_statement) (break_statement)
  (continue_statement)] @statement) @block (#set! stop "exit(99); "))
