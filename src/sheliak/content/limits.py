"""The most that content may ask for. docs/experiences.md lists these."""

MAX_FILE_BYTES = 1 << 20
MAX_VALUES = 50_000
"""Keys and list items in one file."""
MAX_NESTING = 48
"""Tables and lists within one another. A behaviour tree takes two levels for each of its own."""
MAX_FILES = 20_000
"""Files and folders in one feature."""
MAX_FOLDER_DEPTH = 8
MAX_FEATURES = 1_000
MAX_TAGS = 10_000
"""Declared by one feature."""
MAX_REDIRECTS = 1_000
MAX_EXTENDS_DEPTH = 16
MAX_REFERENCE_DEPTH = 32
"""Assets that contain one another by id. Deferred references do not count."""
MAX_REMOVALS = 100
"""Items that one edit removes from a list."""
MAX_ID_LENGTH = 200
MAX_PROBLEMS = 500
"""A run stops reading once it has found this many."""
