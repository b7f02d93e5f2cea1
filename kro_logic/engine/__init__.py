"""The only importer of clingo: load, solve, decode."""
