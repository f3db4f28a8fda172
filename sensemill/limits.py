"""Limits on input, each far above real use. docs/limits.md lists them for users."""

WORDS_PER_RUN = 20_000_000
WORD_CHARACTERS = 500
TEXT_CHARACTERS = 100_000
TABLE_BYTES = 1 << 30
UPLOAD_BYTES = 32 << 30
UNPACKED_BYTES = 256 << 30
ARCHIVE_BYTES = 4 << 30
LINE_CHARACTERS = 50_000_000
