; The captures and settings are listed in ../source/sites.ts.
(if_statement condition: (_) @condition consequence: (_) @body)
(for_statement [(call_expression) (identifier) (unary_expression)] @loop)
(binary_expression left: (_) @left operator: _ @operator right: (_) @right) @operation
(assignment_statement left: (_) @left operator: _ @operator right: (_) @right) @operation
(call_expression (selector_expression field: (_) @name) (argument_list . (_) @kept)) @call
(binary_expression (interpreted_string_literal) @literal)
(argument_list [(interpreted_string_literal) (true) (false)] @literal)

((statement_list [(expression_statement (call_expression)) (assignment_statement) (inc_statement)
  (dec_statement) (defer_statement)] @droppable) (#set! nothing ""))
((if_statement consequence: (block (statement_list
  [(return_statement) (break_statement) (continue_statement)] @droppable))) (#set! nothing ""))
((_ result: (_) @type body: (block (statement_list (return_statement (_) @returned))))
  (#set! constant "nil"))

; A labelled statement is left out, because a jump can reach it.
((statement_list [(expression_statement) (assignment_statement) (short_var_declaration)
  (var_declaration) (inc_statement) (dec_statement) (defer_statement) (go_statement)
  (return_statement) (if_statement) (for_statement) (expression_switch_statement)
  (break_statement) (continue_statement)] @statement) @block (#set! stop "panic(99); "))
