"""What the readers refuse to go past. Each limit is well above real files; docs/formats.md lists them."""

RECORD_CHARACTERS = 32 << 20  # one record, row or line
RECORD_TAGS = 2_000_000  # of XML, where each costs far more memory than its text
SUBMISSION_CHARACTERS = 256 << 20  # a BioASQ submission is read whole
COMPRESSION_RATIO = 300  # NLM's files shrink about twentyfold
UNCHECKED_BYTES = 64 << 20  # anything may unpack to this size, whatever its ratio

TOO_LARGE = f"is longer than {RECORD_CHARACTERS >> 20} MiB, which no real record is"


def is_bomb(packed: int, unpacked: int) -> bool:
    return unpacked > max(UNCHECKED_BYTES, COMPRESSION_RATIO * packed)
