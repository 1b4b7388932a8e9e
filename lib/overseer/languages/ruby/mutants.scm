; The captures and settings are listed in ../source/sites.ts.
(if condition: (_) @condition consequence: (_) @body)
(elsif condition: (_) @condition consequence: (_) @body)
(if_modifier body: (_) @body condition: (_) @condition)
(conditional condition: (_) @condition)
((unless condition: (_) @condition consequence: (_) @body) (#set! true "false") (#set! false "true"))
((unless_modifier body: (_) @body condition: (_) @condition) (#set! true "false") (#set! false "true"))
(while condition: (_) @loop)
(binary left: (_) @left operator: _ @operator right: (_) @right) @operation
(operator_assignment left: (_) @left operator: _ @operator right: (_) @right) @operation
(call receiver: (_) @kept method: (_) @name) @call
(binary (string) @literal)
(argument_list [(string) (true) (false)] @literal)

((body_statement [(call) (operator_assignment) (assignment left: (instance_variable))] @droppable)
  (#set! nothing "nil"))
((then [(call) (operator_assignment) (return)] @droppable) (#set! nothing "nil"))
((return (argument_list) @returned) (#set! constant "nil"))

((body_statement [(call) (assignment) (operator_assignment) (binary) (return) (if) (unless)
  (if_modifier) (unless_modifier) (conditional) (case) (while)] @statement) @block (#set! stop "exit!(99); "))
((then (_) @statement) @block (#set! stop "exit!(99); "))
