"""Small tables for tests, and ways to look through a result."""

import dataclasses

import numpy as np

from algorithms.core.contract.method import Method
from algorithms.core.contract.result import Result
from algorithms.core.data.table import Attribute, Kind, Role, Table
from algorithms.core.show.figures import Graph, Matrix, Panels, Plot, Tree, first_drawing
from algorithms.core.show.formula import Formula, agrees
from algorithms.core.show.notation import plain
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.working import Equation, Subject


def table(columns, target=None, weight=None, name="test"):
    """Columns of strings are nominal, in sorted order; None is a missing value."""
    made = []
    for title, values in columns.items():
        role = {target: Role.TARGET, weight: Role.WEIGHT}.get(title, Role.FEATURE)
        labels = sorted({str(value) for value in values if isinstance(value, str)})
        if labels:
            code = {label: i for i, label in enumerate(labels)}
            codes = np.array([code.get(value, -1) for value in values], np.int32)
            made.append((Attribute(title, Kind.NOMINAL, role, tuple(labels)), codes))
        else:
            made.append((Attribute(title, Kind.NUMERIC, role), np.array(values, float)))
    return Table.of(made, name=name)


def equations(steps):
    return [block for step in steps for block in step.blocks if isinstance(block, Equation)]


def lines(steps):
    """Each equation as one line of text."""
    return [" = ".join(map(plain, equation.sides())) for equation in equations(steps)]


def assert_formulas_hold(steps):
    for equation in equations(steps):
        assert agrees(equation.formula, equation.value), (
            f"{plain(equation.left)}: {equation.formula.value} is not {equation.value}"
        )


def outline(thing):
    """Everything a user could see of it, as plain values that compare with ==."""
    if isinstance(thing, Result):
        drawings = {name: first_drawing(figure) for name, figure in thing.figures.items()}
        explained = [thing.explain(subject) for subject in subjects(thing)]
        seen = (thing.headline, thing.values, thing.notes, thing.tables, thing.dataset)
        return outline((*seen, drawings, thing.steps(), explained))
    if isinstance(thing, ResultTable):
        return outline({name: thing.cells(name, np.arange(len(thing))) for name in thing.names})
    if isinstance(thing, Method):
        return thing.id
    if isinstance(thing, Formula):
        return outline((thing.symbols, thing.numbers, thing.value))
    if dataclasses.is_dataclass(thing):
        return [outline(getattr(thing, field.name)) for field in dataclasses.fields(thing)]
    if isinstance(thing, dict):
        return [(name, outline(value)) for name, value in thing.items()]
    if isinstance(thing, np.ndarray | np.generic):
        return outline(thing.tolist())
    if isinstance(thing, list | tuple | range):
        return [outline(member) for member in thing]
    if callable(thing):
        return outline(first_drawing(thing()))
    return "NaN" if thing != thing else thing


def subjects(result, most=12):
    """The first few clickable things of each view."""
    marks = [
        (t.subject, [t.key(i) for i in range(min(len(t), most))]) for t in result.tables.values()
    ]
    for figure in result.figures.values():
        marks += _marks(first_drawing(figure))
    found = (Subject(kind, int(key)) for kind, keys in marks if kind for key in keys[:most])
    return list(dict.fromkeys(found))


def _marks(drawing):
    def keys(marked, count):
        return (
            marked.subject,
            range(count) if marked.keys is None else marked.keys[marked.keys >= 0],
        )

    match drawing:
        case Panels():
            return [marks for plot in drawing.plots for marks in _marks(plot)]
        case Plot():
            return [
                keys(each, len(getattr(each, "x", getattr(each, "left", ()))))
                for each in drawing.layers
            ]
        case Matrix():
            return [(drawing.subject, range(drawing.values.size))]
        case Tree():
            header = [keys(drawing.header, len(drawing.header.texts))] if drawing.header else []
            return [keys(drawing, len(drawing.parents)), *header]
        case Graph():
            return [keys(drawing, len(drawing.labels))]
