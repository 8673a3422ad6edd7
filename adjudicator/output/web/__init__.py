"""Every page that the product shows, from one set of templates and style sheets."""

import re
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from adjudicator.output import layout, markup
from adjudicator.output.views import INKS, INKS_ON_WHITE

STATIC = files(__package__) / "static"
_LEFTWARD = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT = re.compile(rf"{_LEFTWARD}(?: ?{_LEFTWARD}|\w)*")


def style(sheet: str) -> str:
    """All the style of a page that has charts and no server, ending with its own sheet."""
    sheets = ((STATIC / f"{name}.css").read_text("utf-8") for name in ("design", "charts", sheet))
    inks = (
        f".ink-{number} {{ --colour: light-dark({light}, {dark}); }}\n"
        for number, (light, dark) in enumerate(zip(INKS_ON_WHITE, INKS, strict=True))
    )
    return "".join((*inks, *sheets))


def render(template: str, **values: object) -> str:
    """A template, filled in. Everything is escaped, except tables, which escape themselves."""
    return _environment().get_template(template).render(values)


def isolated(text: str) -> Markup:
    """A sentence in which no right-to-left name can take the numbers beside it for its own."""
    if text.isascii():
        return escape(text)
    return Markup(_RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", str(escape(text))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["layout"] = layout
    environment.filters["table"] = lambda grid: Markup(markup.html_table(grid))
    environment.filters["isolated"] = isolated
    environment.tests["web_link"] = markup.is_web_link
    environment.tests["alphanumeric"] = str.isalnum
    return environment
