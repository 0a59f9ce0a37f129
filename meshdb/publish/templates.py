"""The templates under assets/. In HTML, every value is escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

ASSETS = Path(__file__).parent / "assets"

_environment = Environment(
    loader=FileSystemLoader(ASSETS),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def render(template: str, /, **values: object) -> str:
    return _environment.get_template(template).render(values)
