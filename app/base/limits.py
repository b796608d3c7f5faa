"""The sizes past which a request is refused. docs/api.md lists them for users."""

MAX_BODY_BYTES = 25 * 1024 * 1024
# The largest table, with every number written to its last digit, and the largest network.
MAX_DOCUMENT_BYTES = 160 * 1024 * 1024
# The bytes hold that many of the longest answers, with every character escaped.
MAX_ANSWERS, MAX_ANSWERS_BYTES = 2_000, 5 * 1024 * 1024
MAX_ROWS = 100_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
MAX_CLASSES = 10
MAX_HIDDEN_LAYERS = 8
MAX_UNITS = 128
MAX_IMAGE_SIDE = 28
MAX_NAME_LENGTH = 200
# A product of two such numbers still fits a float.
MAX_MAGNITUDE = 1e100
MAX_WORK_SECONDS = 10.0
