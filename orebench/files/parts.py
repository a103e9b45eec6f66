"""Choosing one of the tables or files that a source holds, by the option `sheet`."""

from collections.abc import Mapping

from algorithms.core.contract.errors import Question, SettingError
from orebench.files.options import Reading, quoted

# The rest are in `Reading.sheets`, and can be named all the same.
MOST_ANSWERS = 30


def chosen_part(parts: Mapping[str, str], whole: str, noun: str, reading: Reading) -> str:
    """`parts` gives a few words on each name, such as its size."""
    names, wanted = tuple(parts), reading.options.sheet
    reading.sheets = names
    if wanted is None and len(names) > 1:
        answers = {name: f"{name} ({parts[name]})" for name in names[:MOST_ANSWERS]}
        question = f"The {whole} holds {len(names):,} {noun}s. Say which to open."
        raise Question("sheet", question, answers)
    numbered = {str(i): name for i, name in enumerate(names, 1)}
    name = wanted if wanted in parts else numbered.get(wanted or "1")
    if name is None:
        raise SettingError("sheet", f"There is no {noun} “{wanted}”, only {quoted(names, 20)}.")
    reading.found["sheet"] = name
    if others := [other for other in names if other != name]:
        reading.note(f"Read from the {noun} “{name}”. The {whole} also has {quoted(others)}.")
    return name
