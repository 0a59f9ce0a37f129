import gzip
import zipfile
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshdb.errors import InputError
from meshdb.readers import source
from meshdb.readers.source import Source


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("text", ["é", "x" * 63 + "é and more", "plain " * 30 + "Sjögren\u2019s 5 µg"])
def test_encodings_are_told_by_content(saved, monkeypatch, encoding, text):
    monkeypatch.setattr(source, "BLOCK_BYTES", 64)
    assert "".join(Source(saved(text.encode(encoding))).text()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@given(st.text("ab\n\ré\u2019µ", min_size=1), st.integers(1, 9))
def test_recoding_by_lines_equals_decoding_whole(tmp_path, encoding, text, block_bytes):
    (tmp_path / "text").write_bytes(text.encode(encoding))
    with patch.object(source, "BLOCK_BYTES", block_bytes):
        assert "".join(Source(tmp_path / "text", encoding=encoding).text()) == text


@pytest.mark.parametrize("content", [b"plain\nbad \xff here\nplain", b"plain\ncut \xc3\n\xa9"])
def test_a_bad_byte_is_refused_with_its_place(saved, content):
    with pytest.raises(InputError, match="byte 10 is not utf-8"):
        list(Source(saved(content), encoding="utf-8").text())


def test_a_named_encoding_is_used_and_its_mark_dropped(saved):
    assert "".join(Source(saved("Łódź".encode("cp1250")), encoding="cp1250").text()) == "Łódź"
    assert "".join(Source(saved("\ufeffa"), encoding="utf-8").text()) == "a"


def test_a_file_that_ends_inside_a_character(saved):
    with pytest.raises(InputError, match="cut short"):
        list(Source(saved("é and é and é".encode()[:-1])).text())


@pytest.mark.parametrize("block_bytes", [2, 3, 100])
def test_lines(saved, monkeypatch, block_bytes):
    monkeypatch.setattr(source, "BLOCK_BYTES", block_bytes)
    assert list(Source(saved("a\r\nbb\rc\n\nd\r")).lines()) == ["a", "bb", "c", "", "d"]


def test_progress_reaches_the_size_on_disk(saved):
    path, told = saved(gzip.compress(b"text")), []
    assert list(Source(path, on_read=told.append).blocks()) == [b"text"]
    assert told[-1] == path.stat().st_size


def test_an_encrypted_zip(tmp_path):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.json", "text")
        archive.getinfo("a.json").flag_bits |= 1
    with pytest.raises(InputError, match="is encrypted"):
        Source(path, "a.json").start()
