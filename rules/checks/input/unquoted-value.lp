%! unquoted-value (error): a value breaks the YAML around it because it has no quotes.
%! why: YAML reads `: ` as the end of a key, even inside `${...}`, and inside `[ ]` or `{ }` it
%!   gives braces a meaning too. kubectl stops at such a file, so kro never sees it.
%!
%!     size: ${schema.spec.large ? 10 : 1}      # not YAML
%!     size: "${schema.spec.large ? 10 : 1}"    # still an integer once kro has evaluated it
%! unreadable: the document
%! message unquoted_ternary_in_yaml: a ternary must be quoted, since YAML reads its `: ` as the end
%!   of a key
%! label: not YAML without quotes
%! message unquoted_expression_in_yaml: an expression with `: ` in it must be quoted, since YAML
%!   reads that as the end of a key
%! label: not YAML without quotes
%! message unquoted_flow_in_yaml: an expression inside `[ ]` or `{ }` must be quoted, since YAML
%!   reads its brace as the start of a mapping
%! label: not YAML without quotes
%! message unquoted_text_in_yaml: a value with `: ` in it must be quoted, since YAML reads that as
%!   the end of a key
%! label: not YAML without quotes
%! message unquoted_list_in_yaml: a list type must be quoted, since YAML reads its `[]` as an empty
%!   list
%! label: not YAML without quotes
