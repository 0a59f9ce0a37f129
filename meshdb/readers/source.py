"""One input file as a stream of bytes or text, whether it is plain, gzipped or inside a zip."""

import codecs
import io
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path, PurePosixPath
from typing import IO, cast

import chardet
from isal import igzip, isal_zlib

from meshdb.errors import InputError
from meshdb.readers import limits

BLOCK_BYTES = 1 << 20
EMPTY = "is empty; download or export it again"
_ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"]
_LIKE_ASCII = ("utf-8", "cp1252")
_DAMAGE: tuple[type[Exception], ...] = (
    EOFError,
    OSError,
    zipfile.BadZipFile,
    zlib.error,
    cast(type[Exception], isal_zlib.error),  # its annotations mistake the class for an instance
    NotImplementedError,
)
_NAME_THE_ENCODING = "name the file's encoding with --encoding"


class NotText(InputError):
    """The bytes are in none of the encodings that are told by content."""


@dataclass(frozen=True)
class Source:
    """A file on disk, or one member of a zip. `on_read` is told how far into the file on disk reading has come."""

    path: Path
    member: str | None = None
    encoding: str | None = None
    on_read: Callable[[int], None] | None = None

    def __str__(self) -> str:
        return f"{self.path} ({self.member})" if self.member else str(self.path)

    @property
    def file_names(self) -> list[str]:
        """The names that may tell a year or a file number, the one that the user typed first."""
        return [self.path.name, *([PurePosixPath(self.member).name] if self.member else [])]

    def refusal(self, problem: str) -> InputError:
        return InputError(f"{self}: {problem}")

    def check_unpacking(self, packed: int, unpacked: int) -> None:
        if limits.is_bomb(packed, unpacked):
            raise self.refusal(
                f"unpacks to over {limits.COMPRESSION_RATIO} times its size, which no real file does; "
                "if you trust it, unpack it first, or save a table as plain CSV"
            )

    def _open_member(self, archive: zipfile.ZipFile, name: str) -> IO[bytes]:
        member = archive.getinfo(name)
        if member.flag_bits & 1:
            raise self.refusal("is encrypted; unpack it with its password first")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.refusal("is zipped by a method other than plain deflate; unpack it first")
        self.check_unpacking(member.compress_size, member.file_size)
        return archive.open(member)

    @contextmanager
    def _opened(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        with ExitStack() as stack:
            try:
                on_disk = stack.enter_context(self.path.open("rb"))
            except OSError as error:
                raise self.refusal(f"cannot be opened ({error.strerror})") from error
            stream: IO[bytes] = on_disk
            if self.member:
                stream = stack.enter_context(self._open_member(zipfile.ZipFile(on_disk), self.member))
            gzipped = stream.read(2) == b"\x1f\x8b"
            stream.seek(0)
            yield on_disk, igzip.open(stream) if gzipped else stream  # type: ignore[no-untyped-call]

    def blocks(self) -> Iterator[bytes]:
        """The unpacked bytes."""
        offset = 0
        try:
            with self._opened() as (on_disk, stream):
                start = on_disk.tell()
                while block := stream.read(BLOCK_BYTES):
                    offset += len(block)
                    self.check_unpacking(on_disk.tell() - start, offset)
                    if self.on_read:
                        self.on_read(on_disk.tell())
                    yield block
        except _DAMAGE as error:
            raise self.refusal(f"cannot be read past byte {offset:,} ({error}); download it again") from error

    def start(self) -> bytes:
        """The first block, unpacked."""
        return next(replace(self, on_read=None).blocks(), b"")

    def head(self) -> str:
        """The first block, as text."""
        return next(replace(self, on_read=None).text(), "")

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes for formats that are read from their end, in a temporary file if they came packed."""
        with self._opened() as (on_disk, stream):
            if stream is on_disk:
                yield on_disk
                return
        with tempfile.TemporaryFile() as unpacked:
            unpacked.writelines(self.blocks())
            unpacked.seek(0)
            yield unpacked

    def text(self) -> Iterator[str]:
        """The text, in blocks."""
        return map(bytes.decode, self.utf8())

    def utf8(self) -> Iterator[bytes]:
        """The text as UTF-8, in blocks of whole characters. The first block that is not ASCII tells the encoding."""
        encoding, decoder, offset = self.encoding, None, 0
        for block, following in pairwise(chain(self.blocks(), [b""])):
            if encoding is None and (not block.isascii() or b"\0" in block):
                sample = block + following[:4096]  # the block may end inside its only telling character
                encoding = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)["encoding"]
                if encoding is None:
                    raise NotText(f"{self}: is not text in UTF-8, UTF-16 or windows-1252; {_NAME_THE_ENCODING}")
            if encoding is None:
                yield block
            else:
                decoder = decoder or codecs.getincrementaldecoder(encoding)()
                # Nine lines in ten of a dump are ASCII, and recoding them too would be a third of reading it.
                *lines, rest = io.BytesIO(block) if codecs.lookup(encoding).name in _LIKE_ASCII else [block]
                try:
                    lines = [line if line.isascii() else decoder.decode(line, True).encode() for line in lines]
                    recoded = b"".join([*lines, decoder.decode(rest, not following).encode()])
                except UnicodeError as error:
                    place = offset + max(0, block.find(getattr(error, "object", block))) + getattr(error, "start", 0)
                    raise self.refusal(
                        f"byte {place:,} is not {encoding}; the file is cut short or damaged, or {_NAME_THE_ENCODING}"
                    ) from error
                yield recoded if offset else recoded.removeprefix(codecs.BOM_UTF8)
            offset += len(block)

    def lines(self) -> Iterator[str]:
        """The lines without their ends, whichever system wrote them."""
        newlines, rest, count = io.IncrementalNewlineDecoder(None, translate=True), "", 0
        for text in self.text():
            whole = newlines.decode(text).split("\n")
            whole[0] = rest + whole[0]
            if len(whole[0]) > limits.RECORD_CHARACTERS:
                raise self.refusal(f"line {count + 1:,} {limits.TOO_LARGE}")
            rest = whole.pop()
            count += len(whole)
            yield from whole
        if rest:
            yield rest
