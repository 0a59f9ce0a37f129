"""The study's settings: reading them, and checking what a user types before the views follow it."""

import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from meshdb.errors import InputError
from meshdb.warehouse import Session, Warehouse
from meshdb.years import parse_years

_UNSET = ("", "none", "null", "unset", "default", "auto")


def _whole(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= 1_000_000:
            raise ValueError(f"a whole number from {least} to 1000000")
        return int(text)

    return parse


def _share(*, may_be_zero: bool) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = -1
        if not (0 < value <= 1 or (may_be_zero and value == 0)):
            raise ValueError(f"a number {'from 0 to' if may_be_zero else 'above 0 and at most'} 1, such as 0.3")
        return value

    return parse


@dataclass(frozen=True)
class Setting:
    parse: Callable[[str], object]
    default: object
    meaning: str


SETTINGS = {
    "years": Setting(parse_years, None, "study years; unset, the seven before the newest dump"),
    "drop_top": Setting(_whole(0), 10, "most used descriptors of each year to leave out"),
    "keep_top": Setting(_whole(1), 300, "descriptors of each year to keep after those"),
    "neighbors": Setting(_whole(1), 10, "size of a co-occurrence set"),
    "threshold": Setting(_share(may_be_zero=False), 0.3, "score from which a prediction counts"),
    "min_f1": Setting(_share(may_be_zero=True), 0.1, "least F1, in both years, for a change to count"),
    "false_discovery_rate": Setting(_share(may_be_zero=False), 0.05, "share of alerts that may be chance"),
    "snapshot": Setting(str, None, "the one snapshot to study; unset, each year's own"),
}


def read_settings(session: Session) -> dict[str, object]:
    [stored] = session.records("SELECT first_year || '-' || last_year AS years, * FROM settings")
    return {key: stored[key] for key in SETTINGS}


def change_settings(warehouse: Warehouse, changes: Mapping[str, object]) -> None:
    """Apply all the changes or none. An empty value, or None, restores the default."""
    parsed = dict(_parsed(key, given) for key, given in changes.items())
    with warehouse.write() as session:
        for key, value in parsed.items():
            _check_against_contents(session, key, value)
            if key == "years":
                years = value if isinstance(value, tuple) else (None, None)
                session.execute("UPDATE settings SET first_year = ?, last_year = ?", list(years))
            else:
                session.execute(f"UPDATE settings SET {key} = ?", [value])


def _parsed(typed_key: str, given: object) -> tuple[str, object]:
    key = typed_key.strip().lower().replace("-", "_")
    if key not in SETTINGS:
        near = difflib.get_close_matches(key, SETTINGS, n=1)
        hint = f"did you mean {near[0]}?" if near else f"the settings are {', '.join(SETTINGS)}"
        raise InputError(f"there is no setting {typed_key!r}; {hint}")
    text = "-".join(map(str, given)) if isinstance(given, tuple) else str(given).strip()
    if text.lower() in _UNSET:
        return key, SETTINGS[key].default
    try:
        return key, SETTINGS[key].parse(text)
    except ValueError as error:
        raise InputError(f"{key} must be {error}, not {text!r}") from error


def _check_against_contents(session: Session, key: str, value: object) -> None:
    if key == "snapshot" and value is not None:
        snapshots = session.column("SELECT snapshot FROM snapshots")
        if value not in snapshots:
            raise InputError(f"there is no snapshot {value!r}; loaded: {', '.join(snapshots) or 'none'}")
    if key == "threshold":
        query = (
            "SELECT model, score_floor FROM stored_models WHERE threshold IS NULL AND score_floor > ? ORDER BY 2 DESC"
        )
        for model, floor in session.rows(query, [value]):
            raise InputError(f"model {model} stores no scores below {floor:g}, so the threshold cannot be {value}")
