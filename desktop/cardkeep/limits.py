"""The sizes beyond which input is refused."""

KIB = 1024
MIB = 1024 * KIB

MAX_NOTES = 250_000
MAX_NOTE_BYTES = 10 * MIB
MAX_FRONTMATTER_BYTES = 64 * KIB
MAX_FRONTMATTER_DEPTH = 32
MAX_IMAGE_BYTES = 20 * MIB
MAX_REQUEST_BYTES = 4 * MIB
MAX_QUERY_CHARACTERS = 2000
MAX_TRANSCRIPT_LINE_BYTES = 16 * MIB
"""A longer line of a transcript, or row of a client's database, is passed over."""
MAX_UNPACKED_BYTES = 1024 * MIB
"""What a compressed transcript may unpack to, beyond a hundred times its size."""
