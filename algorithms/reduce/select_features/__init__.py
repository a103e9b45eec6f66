"""Attribute subset selection (Han, Kamber and Pei, §3.4.4)."""

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.limits import check_class_counts
from algorithms.core.contract.method import Ability, Example, Transformer, always
from algorithms.core.contract.parameters import Choice, Integer, Params
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.table import Kind, Table
from algorithms.core.show.figures import Figure
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.text import listed, number
from algorithms.reduce.select_features.algorithm import (
    MAX_BACKWARD,
    MAX_EXHAUSTIVE,
    MOST_BY_DEFAULT,
    Selection,
    fit_selection,
)
from algorithms.reduce.select_features.figures import (
    path_figure,
    path_table,
    ranking_figure,
    score_table,
)
from algorithms.reduce.select_features.working import SelectionWorking

KINDS = {
    "gain": "information gain",
    "chi-square": "χ²",
    "correlation": "correlation",
    "forward": "forward selection",
    "backward": "backward elimination",
    "exhaustive": "exhaustive search",
}
CONVENTIONS = {
    "gain": "A numeric attribute is scored at its best threshold.",
    "chi-square": "Attributes are ranked by p-value, as χ² itself grows with the number of values. "
    "A numeric attribute is cut into quarters.",
    "correlation": "Correlation is |r| for numbers, η for a number and a label, and Cramér's V "
    "for two labels.",
}
MERIT = "Subsets are judged by Hall's merit: correlation with the class, against that among them."


def check_selection(data: Table, params: Params) -> None:
    method, count = params["method"], len(data.features())
    if data.target is None or not (data.classes or data.target.kind is Kind.NUMERIC):
        raise Refusal("Attributes are judged by what they say about the class. Choose a class.")
    if not count:
        raise Refusal("There is no feature to choose from. Give a column the role “feature”.")
    if len(data.classes) == 1:
        raise Refusal(f"“{data.target.name}” has one value, so no attribute can predict it.")
    if method in ("gain", "chi-square"):
        if not data.classes:
            said = f"“{data.target.name}” is numeric. Rank by correlation, or discretise it."
            raise SettingError("method", said)
        check_class_counts(data, "This score")
    most = {"backward": MAX_BACKWARD, "exhaustive": MAX_EXHAUSTIVE}.get(method, count)
    if count > most:
        raise SettingError(
            "method",
            f"{method.capitalize()} search is limited to {most} features, and "
            f"there are {count:,}. Search forward, or first keep the best by rank.",
        )


def _present(
    fitted: Selection, before: Table, after: Table, params: Params, ctx: Context
) -> Result:
    method, kept = params["method"], len(fitted.kept)
    working = SelectionWorking(before, fitted, method)
    headline = {"Kept": f"{kept:,} of {len(fitted.names):,}", "By": KINDS[method]}
    best = fitted.order[0]
    values: dict[str, Scalar] = {"kept": kept, "best_score": float(fitted.scores[best])}
    figures: dict[str, Figure] = {"ranking": ranking_figure(fitted, method)}
    tables: dict[str, ResultTable] = {"scores": score_table(fitted, method)}
    if fitted.path:
        values["merit"] = merit = next(r.merit for r in fitted.path if len(r.members) == kept)
        headline["Merit"] = number(merit)
        figures = {"path": path_figure(fitted, method, len(fitted.path)), **figures}
        tables["path"] = path_table(fitted, method)
    else:
        headline["Best"] = f"{fitted.names[best]} ({number(fitted.scores[best])})"
    notes = [CONVENTIONS.get(method, MERIT)]
    if fitted.chance is not None and fitted.chance.any():
        many = listed(fitted.names[j] for j in np.flatnonzero(fitted.chance))
        notes.insert(0, f"Scored by what they say beyond chance, having many values: {many}.")
    if (params["k"] or 0) > kept:
        notes.append(f"There are fewer than {params['k']:,} features, so all are kept.")
    return Result(headline, values, figures, tables, tuple(notes), (working,))


SELECT_FEATURES = Transformer(
    id="select-features",
    title="Select features",
    summary="Keeps the attributes that say most about the class.",
    citation="Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd ed., §3.4.4; "
    "Hall (1999)",
    parameters=(
        Choice(
            "method",
            "Choose by",
            "gain",
            options=KINDS,
            help="The first three score each attribute alone. The searches score whole subsets, "
            "and so avoid attributes that repeat each other.",
        ),
        Integer(
            "k",
            "Keep",
            minimum=1,
            told="kept",
            help="How many features to keep. Left to itself, a ranking keeps the better half, at "
            f"most {MOST_BY_DEFAULT}, and a search keeps the best subset that it finds.",
        ),
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example("buys_computer", {"method": "gain", "k": 2}, {"best_score": 0.246750}),
    needs_class=always,
    check=check_selection,
    fit=fit_selection,
    present=_present,
)
