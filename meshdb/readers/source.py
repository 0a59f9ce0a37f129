"""One input file as a stream of bytes or text, whether it is plain, gzipped or inside a zip."""

import codecs
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, cast

import chardet
from isal import igzip, isal_zlib

from meshdb.errors import InputError

BLOCK_BYTES = 1 << 20
_ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"]
_DAMAGE = (EOFError, OSError, zipfile.BadZipFile, zlib.error, isal_zlib.error, NotImplementedError)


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

    @contextmanager
    def _opened(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        with ExitStack() as stack:
            on_disk = stack.enter_context(self.path.open("rb"))
            stream: IO[bytes] = on_disk
            if self.member:
                stream = stack.enter_context(zipfile.ZipFile(on_disk).open(self.member))
            gzipped = stream.read(2) == b"\x1f\x8b"
            stream.seek(0)
            yield on_disk, cast(IO[bytes], igzip.IGzipFile(fileobj=stream)) if gzipped else stream

    def blocks(self) -> Iterator[bytes]:
        """The unpacked bytes."""
        offset = 0
        try:
            with self._opened() as (on_disk, stream):
                while block := stream.read(BLOCK_BYTES):
                    offset += len(block)
                    if self.on_read:
                        self.on_read(on_disk.tell())
                    yield block
        except _DAMAGE as error:
            raise self.refusal(f"cannot be read past byte {offset:,} ({error}); download it again") from error

    def text(self) -> Iterator[str]:
        """The text, in blocks. The first block that is not plain ASCII tells the encoding."""
        encoding, decoder, offset = self.encoding, None, 0
        for block in self.blocks():
            if encoding is None and (not block.isascii() or b"\0" in block):
                encoding = chardet.detect(block, max_bytes=len(block), include_encodings=_ENCODINGS)["encoding"]
                if encoding is None:
                    raise self.refusal("is not text in UTF-8, UTF-16 or windows-1252; name its encoding with --encoding")
            if encoding is None:
                yield block.decode("ascii")
            else:
                decoder = decoder or codecs.getincrementaldecoder(encoding)()
                try:
                    yield decoder.decode(block)
                except UnicodeDecodeError as error:
                    raise self.refusal(
                        f"byte {offset + error.start:,} is not {encoding}; name the file's encoding with --encoding"
                    ) from error
            offset += len(block)
