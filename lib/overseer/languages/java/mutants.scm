; The captures and settings are listed in ../source/sites.ts.
(if_statement condition: (parenthesized_expression (_) @condition) consequence: (_) @body)
(ternary_expression condition: (_) @condition)
(while_statement condition: (parenthesized_expression (_) @loop))
(binary_expression left: (_) @left operator: _ @operator right: (_) @right) @operation
(assignment_expression left: (_) @left operator: _ @operator right: (_) @right) @operation
(method_invocation object: (_) @kept name: (_) @name (#not-eq? @kept "Math")) @call
(method_invocation object: (_) @owner name: (_) @name (argument_list . (_) @kept) (#eq? @owner "Math")) @call
(binary_expression (string_literal) @literal)
(argument_list [(string_literal) (true) (false)] @literal)

(expression_statement [(method_invocation) (assignment_expression) (update_expression)]) @droppable
(if_statement consequence: [(return_statement) (throw_statement) (break_statement) (continue_statement)] @droppable)
(if_statement consequence: (block
  [(return_statement) (throw_statement) (break_statement) (continue_statement)] @droppable))
(method_declaration type: (_) @type body: (block (return_statement (_) @returned)))

((block (_) @statement) @block (#set! stop "Runtime.getRuntime().halt(99); "))
