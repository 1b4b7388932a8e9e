; The captures and settings are listed in ../source/sites.ts.
((if_statement condition: (_) @condition consequence: (_) @body) (#set! not "not ") (#set! true "True") (#set! false "False"))
((elif_clause condition: (_) @condition consequence: (_) @body) (#set! not "not ") (#set! true "True") (#set! false "False"))
((conditional_expression "if" . (_) @condition) (#set! not "not ") (#set! true "True"))
((if_clause (_) @condition) (#set! not "not ") (#set! true "True"))
((while_statement condition: (_) @loop) (#set! not "not "))
((boolean_operator left: (_) @left operator: _ @operator right: (_) @right) @operation
  (#set! true "True") (#set! false "False"))
((comparison_operator (_) @left . operators: _ @operator . (_) @right) @operation
  (#set! true "True") (#set! false "False"))
(binary_operator left: (_) @left operator: _ @operator right: (_) @right) @operation
(augmented_assignment left: (_) @left operator: _ @operator right: (_) @right) @operation
(call (attribute object: (_) @kept attribute: (_) @name) (#not-any-of? @kept "math" "np")) @call
(call (identifier) @name (argument_list . (_) @kept)) @call
(comparison_operator (string) @literal)
(argument_list [(string) (true) (false)] @literal)
(assignment right: [(true) (false)] @literal)

((expression_statement [(call) (await) (augmented_assignment)
  (assignment left: [(attribute) (subscript)] right: (_))]) @droppable (#set! nothing "pass"))
((if_statement consequence: (block
  [(return_statement) (raise_statement) (break_statement) (continue_statement)] @droppable))
  (#set! nothing "pass"))
((return_statement (_) @returned) (#set! constant "None"))

((block (_) @statement) @block (#set! stop "__import__('os')._exit(99)\n"))
