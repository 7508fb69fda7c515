"""docs/reference.md, made from the docstrings of `ayextractor.api`.

`python -m tests.reference` writes it, and a test fails if it is stale.
"""

import ast
import inspect
import textwrap
import typing
from itertools import pairwise

from pydantic import BaseModel

from ayextractor import api
from tests.places import ROOT

PAGE = ROOT / "docs" / "reference.md"
HEAD = """# Python reference

Functions and classes are in `ayextractor.api`, and the types of arguments and results in
`api.models`. `output` is the library's folder, and `settings` a [`Settings`](usage.md#settings).
`python -m tests.reference` makes this page from the docstrings.
"""
LINE = 110
ALIASES = {"Result": "AnalysisResult | AskResult", "list[Event]": "list[dict]"}


def page():
    public = [getattr(api, name) for name in api.__all__]
    functions = list(filter(inspect.isfunction, public))
    classes = [each for each in public if inspect.isclass(each) and not is_record(each)]
    classes.remove(api.AyExtractorError)
    calls = [*functions, *(method for each in classes for method in methods_of(each))]
    given = (inner for call in calls for inner in types_in(returned_by(call)))
    records = {each.__name__: each for each in (*public, *given) if is_record(each)}
    assert all(getattr(api.models, name) is kind for name, kind in records.items())
    parts = [HEAD.strip(), "## Functions", listed(functions)]
    for each in classes:
        parts += [f"## {each.__name__}", paragraph(each.__doc__), listed(methods_of(each))]
    parts += ["## Arguments and results", "Each is a Pydantic model with these fields."]
    parts.append("\n".join(record(records[name], records.values()) for name in sorted(records)))
    for module in (api.errors, api.extensions):
        names = ", ".join(f"`{name}`" for name in module.__all__)
        title = module.__name__.removeprefix("ayextractor.")
        parts += [f"## {title}", paragraph(f"{module.__doc__} {names}.")]
    return "\n\n".join(filter(None, parts)) + "\n"


def returned_by(function):
    hint = function.__annotations__["return"]
    is_postponed = isinstance(hint, str) and "nx." not in hint
    return eval(hint, function.__globals__) if is_postponed else hint


def is_record(thing):
    return inspect.isclass(thing) and not typing.get_args(thing) and issubclass(thing, BaseModel)


def types_in(hint):
    return [hint, *(inner for each in typing.get_args(hint) for inner in types_in(each))]


def methods_of(kind):
    is_made_by_users = kind is not api.RunHandle
    return [
        member
        for name, member in vars(kind).items()
        if inspect.isfunction(member)
        if not name.startswith("_") or (name == "__init__" and is_made_by_users)
    ]


def source_of(thing):
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def paragraph(text):
    return textwrap.fill(" ".join(text.split()), LINE, break_on_hyphens=False)


def listed(functions):
    return "\n".join(f"- {signature(each)}{below(each.__doc__)}" for each in functions)


def below(text):
    words = " ".join((text or "").split())
    indents = {"initial_indent": "  ", "subsequent_indent": "  ", "break_on_hyphens": False}
    return "\\\n" + textwrap.fill(words, LINE, **indents) if words else ""


def signature(function):
    tree = source_of(function)
    tree.args.args = [each for each in tree.args.args if each.arg != "self"]
    for parameter in ast.walk(tree.args):
        parameter.annotation = None
    parameters = ast.unparse(tree.args).replace("DEFAULT_LIBRARY", "'output'")
    name = function.__qualname__.removesuffix(".__init__").rpartition(".")[2]
    result = ast.unparse(tree.returns).strip("'").replace("models.", "")
    result = ALIASES.get(result, result)
    waited = "await " * inspect.iscoroutinefunction(function)
    return f"`{waited}{name}({parameters})`" + f" → `{result}`" * (result != "None")


def record(kind, shown):
    parent = next((base for base in kind.__mro__[1:] if base in shown), BaseModel)
    notes = {
        field.target.id: " ".join(after.value.value.split())
        for base in reversed(kind.__mro__)
        if base.__module__.startswith("ayextractor")
        for field, after in pairwise(source_of(base).body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }
    inherited = parent.model_fields if parent in shown else {}
    names = [name for name in kind.model_fields if name not in (*inherited, "format_version")]
    plain = [f"those of {parent.__name__}"] * bool(inherited)
    plain += (f"`{name}`" for name in names if name not in notes)
    noted = (f"\n  - `{name}`: {notes[name]}" for name in names if name in notes)
    return f"- **{kind.__name__}**: {', '.join(plain)}{''.join(noted)}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
