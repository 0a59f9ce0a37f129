"""The public views and their columns, as the warehouse describes them."""

import difflib

from meshdb.errors import InputError
from meshdb.warehouse.scripts import View, views


def public_views() -> dict[str, View]:
    return {name: view for name, view in sorted(views().items()) if view.is_public and not view.is_macro}


def find_view(typed: str) -> View:
    name = typed.strip().lower().replace("-", "_")
    if name not in public_views():
        near = difflib.get_close_matches(name, public_views(), n=3)
        hint = f"did you mean {', '.join(near)}?" if near else "`.views` in `meshdb sql` lists them"
        raise InputError(f"there is no view {typed!r}; {hint}")
    return public_views()[name]
