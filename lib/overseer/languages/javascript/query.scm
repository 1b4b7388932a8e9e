; The captures are listed in ../source/source.ts.
(comment) @comment
[(string) (template_string)] @string
(regex) @regex
(jsx_text) @text
(number) @number
[(true) (false) (null) (undefined)] @constant

(call_expression arguments: (_) @arguments) @call
(new_expression (arguments) @arguments) @call
(binary_expression operator: _ @operator) @operation
(subscript_expression) @operation

(function_declaration (identifier) @name (statement_block) @body) @function
(generator_function_declaration (identifier) @name (statement_block) @body) @function
(function_expression (identifier)? @name (statement_block) @body) @function
(method_definition name: (_) @name (statement_block) @body) @function
(arrow_function body: (_) @body) @function
(class_declaration (type_identifier) @name) @class
(interface_declaration name: (type_identifier) @name) @declaration
(type_alias_declaration name: (type_identifier) @name) @declaration
(enum_declaration (identifier) @name) @declaration
(property_signature (property_identifier) @name "?") @declaration

(variable_declarator name: (_) @name value: (_) @value) @variable
(public_field_definition name: (_) @name value: (_) @value) @variable
(assignment_expression left: (_) @name right: (_) @value) @assignment
(augmented_assignment_expression left: (identifier) @name) @assignment
(import_statement (string) @name) @import

[(array) (object) (switch_body)] @list
(pair key: (_) @key) @entry
(shorthand_property_identifier) @key @entry
(switch_case value: (_) @key) @entry

(statement_block) @block
(if_statement condition: (_) @condition consequence: (_) @body) @if
(ternary_expression condition: (_) @condition) @if
[(for_statement) (for_in_statement) (while_statement)] @loop
(try_statement (statement_block) @body) @try
(catch_clause (statement_block) @body) @catch
((call_expression (member_expression (property_identifier) @name)
  (arguments . (arrow_function (statement_block) @body)) @catch) (#eq? @name "catch"))
(return_statement) @return
(throw_statement) @throw
(continue_statement) @noop
(decorator) @annotation

((expression_statement (member_expression) @assert) (#match? @assert "\\.should\\."))
((member_expression (property_identifier) @name) @skip
  (#match? @name "^(skip|only|todo|ignore|fixme|fail|fails|failing|skipIf|runIf|todoIf)$"))
