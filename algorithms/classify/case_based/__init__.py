"""Case-based reasoning (Aamodt and Plaza, 1994; Han, Kamber and Pei, §9.5.2)."""

import numpy as np

from algorithms.classify.case_based.figures import VIEW, SimilarCases
from algorithms.classify.case_based.model import CaseBase
from algorithms.classify.case_based.working import CycleWorking
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.limits import check_rows
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Integer, Params, Real
from algorithms.core.contract.result import Result
from algorithms.core.data.empty_rows import empty_notes, nearly_empty
from algorithms.core.data.encoder import finite
from algorithms.core.data.rounding import constant_of, rounding_notes
from algorithms.core.data.table import NUMERIC, Table
from algorithms.core.show.text import listed
from algorithms.validation.class_plane import typical_row
from algorithms.validation.labels import pairs
from algorithms.validation.settings import Pairs

MAX_ROWS = 100_000


def _importance(data: Table, text: str | None) -> dict[str, float]:
    weights = {attribute.name: 1.0 for attribute in data.features()}
    wrong = SettingError(
        "importance",
        f"importance must be name=weight pairs for {listed(weights, 12)}. A weight is a number "
        "of at least 0, and some must be above 0.",
    )
    given = pairs(text, list(weights)) if text else {}
    if given is None:
        raise wrong
    try:
        weights |= {name: Real("", "", minimum=0).parse(w, None) for name, w in given.items()}
    except ValueError:
        raise wrong from None
    if given and not any(weights.values()):
        raise wrong
    return weights


def check(data: Table, params: Params) -> None:
    check_rows(data, MAX_ROWS, "Every case is compared with every other")
    _importance(data, params["importance"])


def fit(data: Table, params: Params, ctx: Context) -> CaseBase:
    ctx.progress(0.0, "keeping the cases")
    data = data.counted_rows()
    known = {a.name: finite(data, a.name)[~data.missing(a.name)] for a in data.features(NUMERIC)}
    flat = tuple(name for name, x in known.items() if constant_of(x) is not None)
    ranges = {n: float(np.ptp(x)) if len(x) and n not in flat else 0.0 for n, x in known.items()}
    importance = _importance(data, params["importance"])
    empty = nearly_empty(data, [a for a in data.features() if importance[a.name]])
    return CaseBase(data, params["k"], importance, ranges, flat, empty)


def present(model: CaseBase, data: Table, params: Params, ctx: Context) -> Result:
    typical = typical_row(data)
    note = (
        "An identical case answers directly. Otherwise the k most similar, and any that tie with "
        "them, vote with their similarity over the attributes that both have."
    )
    notes = [note, *rounding_notes(model.flat)]
    if model.empty is not None:
        notes += empty_notes(model.cases, model.empty, "Retrieved only if identical")
    return Result(
        headline={"Cases": f"{len(data):,}"},
        values={"cases": len(data), "k": model.k},
        figures={VIEW: SimilarCases(model, typical)},
        notes=tuple(notes),
        working=(CycleWorking(model, None if params.get("case") else typical),),
    )


CASE_BASED = Learner(
    id="case-based",
    title="Case-based reasoning",
    summary="Solves a problem from the stored cases most like it, and learns from corrections.",
    citation="A. Aamodt and E. Plaza, Case-based reasoning: foundational issues, methodological "
    "variations, and system approaches (1994); Han, Kamber and Pei, §9.5.2",
    parameters=(
        Integer("k", "k", 3, minimum=1, maximum=MAX_ROWS, help="How many cases are retrieved."),
        Pairs(
            "importance",
            "Importance",
            auto="equal",
            help="The weights of attributes, such as age=2, income=0.5. Any other has weight 1.",
        ),
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "buys_computer",
        {
            "evaluation": "training",
            "case": "age=youth, income=medium, student=yes, credit_rating=fair",
        },
        {"score": 0.75},
    ),
    check=check,
    fit=fit,
    present=present,
)
