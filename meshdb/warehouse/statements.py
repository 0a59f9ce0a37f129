"""Where statements end, by DuckDB's own reading of strings and comments."""

import duckdb


def _tokens(sql: bytes) -> list[tuple[int, bool]]:
    """Each token's offset in bytes, and whether it is a semicolon. Comments do not count."""
    starts = (start for start, kind in duckdb.tokenize(sql.decode()) if kind != duckdb.token_type.comment)
    return [(start, sql[start : start + 1] == b";") for start in starts]


def is_finished(sql: str) -> bool:
    """Whether the last token is a semicolon."""
    return any(is_semicolon for _, is_semicolon in _tokens(sql.encode())[-1:])


def single_statement(sql: str) -> str | None:
    """The statement without its semicolon, or None if there is not exactly one."""
    encoded = sql.encode()
    tokens = _tokens(encoded)
    while tokens and tokens[-1][1]:
        encoded = encoded[: tokens.pop()[0]]
    return encoded.decode() if tokens and not any(is_semicolon for _, is_semicolon in tokens) else None
