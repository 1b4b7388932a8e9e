; The captures are listed in ../source/source.ts.
(comment) @comment
[(string) (character)] @string
(regex) @regex
[(heredoc_body) (string_array) (symbol_array) (uninterpreted)] @text
[(integer) (float)] @number
[(true) (false) (nil)] @constant

(call arguments: (_) @arguments) @call
(call !arguments block: (_) @arguments) @call
(call !arguments !block) @call
(binary operator: _ @operator) @operation
[(element_reference) (range)] @operation

(method name: (_) @name body: (_)? @body) @function
(singleton_method name: (_) @name body: (_)? @body) @function
(do_block body: (_)? @body) @function
(block body: (_)? @body) @function
(class name: (_) @name (superclass)? @bases) @class
(module name: (_) @name) @class

(assignment left: (_) @name right: (_) @value) @assignment
(operator_assignment left: (identifier) @name) @assignment

[(array) (hash) (case)] @list
(pair key: (_) @key) @entry
(when . (pattern) @key) @entry

[(body_statement) (block_body) (then)] @block
(if condition: (_) @condition consequence: (_) @body) @if
(elsif condition: (_) @condition consequence: (_) @body) @if
(if_modifier body: (_) @body condition: (_) @condition) @if
(conditional condition: (_) @condition) @if
[(unless) (unless_modifier)] @if
[(for) (while) (until) (while_modifier) (until_modifier)] @loop
; A bare `rescue` lets a failed assertion through.
((begin (rescue (exceptions) @name)) @try @body (#match? @name "Exception|Assertion|Expectation"))
(rescue exceptions: (_)? @caught body: (_)? @body) @catch
(return) @return
((call !receiver method: (_) @name) @throw (#eq? @name "raise"))
(next) @noop

((identifier) @skip (#any-of? @skip "skip" "pending"))
