; The captures and settings are listed in ../source/sites.ts.
(if_expression condition: [(binary_expression) (call_expression) (unary_expression) (identifier)
  (field_expression)] @condition consequence: (_) @body)
(while_expression condition: [(call_expression) (unary_expression) (identifier)] @loop)
(binary_expression left: (_) @left operator: _ @operator right: (_) @right) @operation
(compound_assignment_expr left: (_) @left operator: _ @operator right: (_) @right) @operation
(call_expression (field_expression value: (_) @kept field: (_) @name)) @call
(binary_expression (string_literal) @literal)
(arguments [(string_literal) (boolean_literal)] @literal)

(expression_statement [(call_expression) (try_expression) (await_expression)
  (assignment_expression) (compound_assignment_expr)] ";") @droppable
(if_expression consequence: (block
  (expression_statement [(return_expression) (break_expression) (continue_expression)]) @droppable))
((function_item return_type: (_) @type body: (block (_expression) @returned .))
  (#set! constant "Default::default()"))

((block [(expression_statement) (let_declaration) (_expression)] @statement) @block
  (#set! stop "if true { std::process::exit(99); } "))
