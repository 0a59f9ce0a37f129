"""Finds the files under a path, and tells the format of each by its content."""

import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from meshdb.errors import InputError
from meshdb.readers import bioasq, medline_text, mesh_ascii, mesh_xml, name_ui, pubmed_xml, tables
from meshdb.readers.fields import DESCRIPTOR_UI
from meshdb.readers.format import Format
from meshdb.readers.predictions import is_submission
from meshdb.readers.source import EMPTY, NotText, Source
from meshdb.readers.table_files import PARQUET_START, ZIP_START
from meshdb.readers.xml_records import root_of

# Tables come last: BioASQ's records may be JSON Lines too, and almost any text has commas.
FORMATS = (
    pubmed_xml.FORMAT,
    mesh_xml.FORMAT,
    mesh_xml.SUPPLEMENT_FORMAT,
    medline_text.FORMAT,
    mesh_ascii.FORMAT,
    mesh_ascii.SUPPLEMENT_FORMAT,
    name_ui.FORMAT,
    bioasq.FORMAT,
    tables.FORMAT,
)

_LOAD_A_RELEASE = "load that year's descriptors (descYYYY.xml or dYYYY.bin)"
_NOT_LOADED = {
    r"[^;\r\n]+;[A-Z]\d\d[.\d]*\s*[\r\n]": f"is MeSH's tree file, which has no UIs; {_LOAD_A_RELEASE}",
    rf"{DESCRIPTOR_UI}[ \t]{DESCRIPTOR_UI}\s": f"is BioASQ's parent-child mapping, with no names; {_LOAD_A_RELEASE}",
    r"(?s:<!--.*?-->\s*|<\?.*?\?>\s*)*+<!(?:ELEMENT|ENTITY)": "is a DTD, which is not needed; load the XML file itself",
    r"NEW \(\d{4}\) MESH HEADINGS|MH Changes and Deletes": f"is NLM's list of changes; {_LOAD_A_RELEASE} "
    "and the year's before, and meshdb finds the changes",
    r"TY  - ": "is RIS, which does not tell MeSH headings from keywords; save it from PubMed in the PubMed format",
}
_OTHER_CONTAINERS = {
    rb"BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd|\x1f\x8b|(?s:.{257})ustar": "is an archive other than "
    "a zip or a gzipped file; unpack it first",
    rb"\xd0\xcf\x11\xe0": "is an old or encrypted Office file; save it as xlsx or CSV",
}
_DATA_SUFFIXES = (".gz", ".xml", ".nbib", ".json", ".jsonl", ".bin", ".csv", ".tsv", ".parquet", ".xlsx", ".zip")
_FORMAT_NAMES = "BioASQ JSON, PubMed XML, MEDLINE text, a table with a header row, MeSH XML or ASCII, or Name=UI lines"


class UnknownFormat(InputError):
    """Not something that meshdb loads, and not damaged data either: in a folder, it can be passed over."""


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def _files_in(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be listed ({error.strerror})") from error

    visited = {folder.resolve()}
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        fresh = {Path(parent, name).resolve(): name for name in sorted(folders) if not _is_hidden(name)}
        folders[:] = [name for target, name in fresh.items() if target not in visited]
        visited.update(fresh)
        yield from (Path(parent, name) for name in names if not _is_hidden(name))


def _sources_in(path: Path, encoding: str | None) -> list[Source]:
    whole = Source(path, encoding=encoding)
    if not path.is_file():
        raise whole.refusal("is not a regular file; save it as one" if path.exists() else "no such file or folder")
    try:
        with path.open("rb") as file:
            if file.read(4) not in (ZIP_START, b"PK\x05\x06"):
                return [whole]
            members = [member.filename for member in zipfile.ZipFile(file).infolist() if not member.is_dir()]
    except OSError as error:
        raise whole.refusal(f"cannot be opened ({error.strerror})") from error
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise whole.refusal("is a zip that is cut short or damaged; download it again") from error
    if "[Content_Types].xml" in members:  # an Office document
        return [whole]
    shown = [name for name in sorted(members) if not any(map(_is_hidden, PurePosixPath(name).parts))]
    return [Source(path, name, encoding) for name in shown]


def find_sources(path: Path, encoding: str | None = None) -> list[Source]:
    """The file, the members of the zip, or all of those in the folder and below it, in the order of their names."""
    try:
        "".encode(encoding or "ascii")
    except (LookupError, ValueError) as error:
        raise InputError(f"--encoding {encoding}: no such encoding; try utf-8, windows-1252 or utf-16") from error
    files = sorted(_files_in(path)) if path.is_dir() else [path]
    sources = [source for file in files for source in _sources_in(file, encoding)]
    if not sources:
        raise InputError(f"{path}: holds no files")
    return sources


def _reason_not_loaded(head: str) -> str | None:
    if is_submission(head):
        return "holds predictions; take them in with `meshdb predict --from`"
    if root_of(head) in ("QualifierRecordSet", "PharmacologicalActionSet") or mesh_ascii.record_type(head) == "Q":
        return f"is a part of MeSH that meshdb does not use; {_LOAD_A_RELEASE}"
    return next((reason for start, reason in _NOT_LOADED.items() if re.match(start, head.lstrip())), None)


def recognise(source: Source) -> Format:
    """The file's format. What is named like data and is none is damaged, so it is never an UnknownFormat."""
    start, suffix = source.start(), PurePosixPath(source.file_names[-1]).suffix.lower()
    if start.startswith(PARQUET_START):
        return tables.FORMAT
    if start.startswith(ZIP_START):
        if suffix in (".docx", ".pptx"):
            raise UnknownFormat(f"{source}: is not {_FORMAT_NAMES}")
        return tables.FORMAT
    for signature, problem in _OTHER_CONTAINERS.items():
        if re.match(signature, start):
            raise source.refusal(problem)
    try:
        head = source.head()
    except NotText as error:
        if suffix in _DATA_SUFFIXES:
            raise
        raise UnknownFormat(str(error)) from error
    if not head.strip():
        raise source.refusal(EMPTY)
    if reason := _reason_not_loaded(head):
        raise UnknownFormat(f"{source}: {reason}")
    if format := next((format for format in FORMATS if format.recognises(head)), None):
        return format
    is_page = re.match(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype )?(?:html|head|body|eFetchResult)", head, re.IGNORECASE)
    if is_page and suffix not in (".html", ".htm"):
        raise source.refusal("is a web page, probably a server's error message, and not data; download it again")
    raise (InputError if suffix in _DATA_SUFFIXES else UnknownFormat)(f"{source}: is not {_FORMAT_NAMES}")
