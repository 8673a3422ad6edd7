"""Fills in the templates. Everything is escaped, except the tables, which escape themselves."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from adjudicator.posts import layout, markup
from adjudicator.posts.colours import colours_of

STATIC = files(__package__) / "static"


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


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
    environment.globals |= {"layout": layout, "colours_of": colours_of}
    environment.filters["table"] = lambda grid: Markup(markup.html_table(grid))
    environment.tests["web_link"] = markup.is_web_link
    return environment
