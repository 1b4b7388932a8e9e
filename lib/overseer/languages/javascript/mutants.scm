; The captures and settings are listed in ../source/sites.ts.
(if_statement condition: (parenthesized_expression (_) @condition) consequence: (_) @body)
(ternary_expression condition: (_) @condition)
(while_statement condition: (parenthesized_expression (_) @loop))
(do_statement condition: (parenthesized_expression (_) @loop))
(for_statement condition: (expression) @loop)
(binary_expression left: (_) @left operator: _ @operator right: (_) @right) @operation
(augmented_assignment_expression left: (_) @left operator: _ @operator right: (_) @right) @operation
(call_expression (member_expression object: (_) @kept property: (_) @name) (#not-eq? @kept "Math")) @call
(call_expression (member_expression object: (identifier) @owner property: (_) @name)
  (arguments . (_) @kept) (#eq? @owner "Math")) @call
(binary_expression [(string) (template_string) (true) (false)] @literal)
(ternary_expression [(string) (template_string) (true) (false)] @literal)
(arguments [(string) (template_string) (true) (false)] @literal)
(variable_declarator [(string) (template_string) (true) (false)] @literal)
(required_parameter [(string) (template_string) (true) (false)] @literal)
(assignment_pattern [(string) (template_string) (true) (false)] @literal)
(assignment_expression [(string) (template_string) (true) (false)] @literal)
(augmented_assignment_expression [(string) (template_string) (true) (false)] @literal)
(regex_pattern) @pattern
(optional_chain) @optional
(call_expression "?." @optional)

((expression_statement [(call_expression) (await_expression) (assignment_expression)
  (augmented_assignment_expression) (update_expression) (unary_expression)]) @droppable
  (#not-match? @droppable "^(module[.])?exports[ .]"))
(if_statement consequence: [(return_statement) (throw_statement) (break_statement) (continue_statement)] @droppable)
(if_statement consequence: (statement_block
  [(return_statement) (throw_statement) (break_statement) (continue_statement)] @droppable))
(return_statement (_) @returned)
(variable_declarator (arrow_function body: (expression) @returned))

((statement_block [(expression_statement) (lexical_declaration) (variable_declaration)
  (return_statement) (throw_statement) (if_statement) (for_statement) (for_in_statement)
  (while_statement) (switch_statement) (try_statement) (break_statement) (continue_statement)]
  @statement) @block (#set! stop "process.kill(process.pid, 9); "))
((switch_case [(expression_statement) (return_statement) (throw_statement) (if_statement)]
  @statement) @block (#set! stop "process.kill(process.pid, 9); "))
