"""The `lda` method: its settings and views."""

from dataclasses import replace

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Example, Transformer, always
from algorithms.core.contract.parameters import Choice, Params, Real
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.encoder import scale_setting
from algorithms.core.data.table import Table
from algorithms.core.show.figures import Figure
from algorithms.core.show.text import number, percent
from algorithms.reduce.common.figures import (
    SCORES,
    RowScatter,
    column_matrix,
    matrix_table,
    reduced,
)
from algorithms.reduce.common.model import components_setting
from algorithms.reduce.lda.algorithm import (
    Fisher,
    between_classes,
    check_discriminant,
    fit_lda,
    labelled_part,
    shown_scatter,
)
from algorithms.reduce.lda.figures import direction_view, discriminant_tables
from algorithms.reduce.lda.working import BETWEEN, WITHIN, LdaWorking

WITHIN_FORMS = {"scatters": "sums of squares", "covariances": "covariances"}


def _present(fitted: Fisher, before: Table, after: Table, params: Params, ctx: Context) -> Result:
    first, telling, within, penalties = shown_scatter(fitted, labelled_part(before))
    ctx.progress(0.8, "correlations")
    two, factor = len(fitted.classes) == 2, between_classes(fitted.means, fitted.sizes)
    drawn, listed = factor[:, telling], factor[:, : len(first)]
    matrices = {
        kind: column_matrix(kind.capitalize(), matrix, fitted.encoder, telling, kind)
        for kind, matrix in ((WITHIN, within), (BETWEEN, drawn.T @ drawn))
    }
    shares = fitted.eigenvalues / fitted.eigenvalues.sum()
    titles = (f"{n} ({percent(shares[k])} of the separation)" for k, n in enumerate(fitted.names))
    kept = float(shares[: len(fitted.names)].sum())
    projection = RowScatter("Projection", after, fitted.names, tuple(titles))
    values: dict[str, Scalar] = {
        "j": float(fitted.eigenvalues[0]),
        "separation_kept": kept,
        "ridge": fitted.ridge,
    }
    headline = {"J(a)": number(fitted.eigenvalues[0]), "Directions": f"{len(fitted.names):,}"}
    if two:
        projection = replace(projection, axis_titles=(), cut=fitted.midpoint)
        values["midpoint"], headline["Midpoint"] = fitted.midpoint, number(fitted.midpoint)
    else:
        headline["Separation kept"] = percent(kept)
    notes = [*fitted.encoder.notes, f"Sᴡ adds up the classes' {WITHIN_FORMS[params['within']]}."]
    if unlabelled := int((before.y < 0).sum()):
        notes.insert(0, f"Rows with no class are projected, but not fitted: {unlabelled:,}.")
    if fitted.ridge and params["ridge"] is None:
        notes.insert(0, f"Sᴡ is singular, so a ridge of {number(fitted.ridge)} was added.")
    if len(first) < len(fitted.encoder.names):
        notes.append(f"The tables of Sᴡ and Sʙ, for export, have the first {len(first)} columns.")
    figures: dict[str, Figure] = {SCORES: projection, **direction_view(fitted, before), **matrices}
    tables = discriminant_tables(fitted, before, after)
    for kind, matrix in ((WITHIN, first), (BETWEEN, listed.T @ listed)):
        tables[kind] = matrix_table(kind.capitalize(), matrix, fitted.encoder)
    working = LdaWorking(before, after, fitted, within, penalties, telling=telling)
    own = Result(headline, values, figures, tables, tuple(notes), (working,))
    return reduced(own, fitted.names, after, params)


LDA = Transformer(
    id="lda",
    title="Fisher's discriminant (LDA)",
    summary="Projects onto the directions that best separate the classes.",
    citation="Fisher (1936); Rao (1948) for more than two classes",
    parameters=(
        components_setting(None, "classes − 1"),
        Choice(
            "within",
            "Sᴡ from",
            "scatters",
            options=WITHIN_FORMS,
            help="The course adds up the classes' sums of squares. Some books first divide each "
            "by the size of its class.",
            convention=True,
        ),
        replace(scale_setting("none"), advanced=True),
        Real(
            "ridge",
            "Ridge",
            minimum=0,
            maximum=1e6,
            auto="if singular",
            advanced=True,
            help="This multiple of each attribute's total scatter is added to the diagonal of "
            "Sᴡ. It steadies the directions when the rows are few.",
        ),
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example("lda", {}, {"j": 3.13137, "midpoint": 7.44201}),
    needs_class=always,
    check=check_discriminant,
    fit=fit_lda,
    present=_present,
)
