"""What is wrong in `.bob/config.toml`, in the file's own terms and without its values, which may be secret."""

from collections.abc import Iterator

from pydantic import ValidationError
from pydantic_core import ErrorDetails

_SHOWN = 5
_WORDS = {
    "tuple_type": 'it must be a list, such as ["a", "b"]',
    "model_type": "it must be a table",
    "string_type": "it must be text in quotes",
    "string_too_short": "it must not be empty",
    "missing": "it is missing",
    **dict.fromkeys(("int_parsing", "int_type", "int_from_float"), "it must be a whole number"),
    **dict.fromkeys(("float_parsing", "float_type", "finite_number"), "it must be a number, with no unit"),
    **dict.fromkeys(("bool_parsing", "bool_type"), "it must be true or false"),
}


def described(error: ValidationError) -> str:
    said = []
    for place, fault in _faults(error):
        where = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in place)
        what = fault["msg"].removeprefix("Value error, ").replace("Input should", "it must")
        said.append(f"{where}: {_WORDS.get(fault['type'], what)}")
    return "; ".join(said[:_SHOWN])


def first_place(error: ValidationError) -> list[str | int]:
    return next((place for place, _ in _faults(error)), [])


def _faults(error: ValidationError) -> Iterator[tuple[list[str | int], ErrorDetails]]:
    for fault in error.errors():
        place = list(fault["loc"])
        if place[:1] == ["checks"] and len(place) > 2 and place.pop(2) in ("str", "constrained-str"):
            continue  # A faulty table also fails as a plain command, which it was never meant to be.
        yield place, fault
