"""CEL: the `${}` scanner, the parser, the evaluator and its libraries."""
