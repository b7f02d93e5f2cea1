"""How large an input may be. Past a limit, a document gets an `input` error that names it."""

FILE_BYTES = 32 * 1024 * 1024
YAML_NESTING = 128
YAML_ALIAS_VALUES = 100_000  # values that a document's aliases may add to it
YAML_ALIAS_CHARACTERS = 4_000_000  # and the text in those values
RENDER_LEVELS = 8  # of instances that `render --recursive` expands within instances
RENDER_NESTED = 2000  # and how many, below one instance
RENDER_CHARACTERS = 32_000_000  # in all the objects of one instance
CEL_STEPS = 5_000_000  # in one evaluation: an operation in a loop, an item, or 16 characters
CEL_STRING_LENGTH = 4_000_000  # of a string or bytes that an expression makes
CEL_COLLECTION_SIZE = 1_000_000  # of a list or map that an expression makes
CEL_RESULT_NESTING = 256
SHOWN_TYPE_NODES = 200_000  # that `types show` prints
SCHEMA_NODES = 100_000  # of a SimpleSchema, once every custom type is expanded
SCHEMA_DEPTH = 128  # levels of objects, lists, maps and aliases in it
REFERENCE_NODES = 500_000  # what the `$ref`s of a schema expand to
REFERENCE_NESTING = 128  # of such a schema, with each `$ref` as a level
# The search over one RGD's instances. Past these, a `search-limit` finding names what was left out.
SEARCH_VALUES = 5000  # fields, items and keys of the abstract instance
SEARCH_LIST_ITEMS = 128  # of a list that the search looks into
SEARCH_TEXT = 4000  # characters of a computed text that it keeps, or members of a computed value
SEARCH_CANDIDATES = 128  # values of one field
SEARCH_RESULTS = 512  # distinct values of one expression node
SEARCH_STEPS = 20_000  # calls of functions on concrete values, in all turns of loops
SEARCH_ITEMS = 2048  # items of a collection with several lists, times the values of each
SEARCH_LOOP_NODES = 50_000  # expression nodes evaluated in all turns of loops and collections
SEARCH_TRIALS = 24  # objects of one resource that are held to the rules across its fields
SEARCH_PROOF_TRIALS = 1000  # the same for a condition that is to be proved
SEARCH_CONFLICTS = 20_000  # in one solve
SEARCH_ISOLATED = 40  # witnesses that avoid other faults; later ones may show several
SEARCH_WITNESSES = 300  # sought in all
COVERAGE_RUNS = 2000  # of one RGD, in looking for states of the cluster that turn its conditions
WORKER_SECONDS = 30  # for one document in a worker process; a batch gets more
WORKER_BYTES = 1536 * 1024 * 1024  # that a worker may allocate, on Linux
RULE_FILE_BYTES = 256 * 1024  # of a policy or a relation
RULE_PATH_STEPS = 5000  # in all the paths that one atom of a policy can stand for
RULE_SECONDS = 10  # for one such file on one batch
LANGUAGE_STEPS = 40_000  # states times classes of characters, in one question about texts
LANGUAGE_LENGTH = 20_000  # of a text that answers one
LANGUAGE_PATTERN_NODES = 5000  # of a pattern, with its repetitions written out

EDITOR_SECONDS = 10  # for an answer, or for a file's refusals
EDITOR_STALE_SECONDS = 2  # that work may go on once nobody waits for it
EDITOR_WORKER_JOBS = 500  # before a worker is replaced
EDITOR_MODELS = 64  # that a worker keeps
CACHED_FROM = 8  # RGDs in a check, for their results to be kept
CACHED_RUNS = 32  # sets of paths and settings whose results are kept
