"""Progress bars: on stderr, with rate and time left, and only where somebody is watching."""

from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm


def progress_bar(description: str, total: int | None, unit: str) -> "tqdm[NoReturn]":
    from tqdm import tqdm

    return tqdm(desc=description, total=total, unit=unit, unit_scale=True, leave=False, disable=None)
