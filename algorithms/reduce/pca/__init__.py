"""The `pca` method: its settings and views."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Example, Transformer
from algorithms.core.contract.parameters import Choice, Params, Share
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.arrays import Array, Floats, Ints, chunks
from algorithms.core.data.encoder import scale_setting
from algorithms.core.data.table import Table
from algorithms.core.show.figures import (
    Axis,
    Layer,
    Lines,
    Matrix,
    Picker,
    Plot,
    Points,
    Switchable,
)
from algorithms.core.show.result_table import ColumnTable, ResultTable
from algorithms.core.show.text import number, percent
from algorithms.core.show.working import ROW
from algorithms.core.storage.stored import stored
from algorithms.reduce.common.figures import (
    BARS_DRAWN,
    COMPONENT,
    SCORES,
    RowScatter,
    by_attribute,
    component_bars,
    matrix_table,
    named_columns,
    reduced,
)
from algorithms.reduce.common.model import (
    check_linear,
    components_setting,
    encoded_column,
    numbered,
)
from algorithms.reduce.pca.algorithm import PrincipalComponents, fit_pca
from algorithms.reduce.pca.working import COVARIANCE, RECONSTRUCTION, SCREE, PcaWorking

ERRORS_DRAWN = 200


@stored("reconstruction")
class Reconstruction(ResultTable):
    """Each row rebuilt in its original units, with its squared error on the scale of the PCA."""

    title: str
    before: Table
    after: Table
    fitted: PrincipalComponents
    subject: str = ROW

    @cached_property
    def _rebuilt_names(self) -> dict[str, int]:
        return {f"{name} rebuilt": j for j, name in enumerate(self.fitted.encoder.names)}

    @property
    def names(self) -> tuple[str, ...]:
        return ("row", *self._rebuilt_names, "squared error")

    def __len__(self) -> int:
        return len(self.before)

    def original(self, j: int) -> Floats:
        return self._in_units(j, encoded_column(self.fitted.encoder, self.before, j))

    def rebuilt(self, j: int, rows: Ints | slice = slice(None)) -> Floats:
        return self._in_units(j, self.fitted.centre[j] + self._scores(rows) @ self.fitted.kept[j])

    def _in_units(self, j: int, values: Floats) -> Floats:
        return values * self.fitted.encoder.spread[j] + self.fitted.encoder.shift[j]

    def _scores(self, rows: Ints | slice) -> Floats:
        return np.column_stack([self.after.column(name)[rows] for name in self.fitted.names])

    def _column(self, name: str, rows: Ints) -> Array:
        if name == "row":
            return self.before.row_ids[rows] + 1
        if name in self._rebuilt_names:
            return self.rebuilt(self._rebuilt_names[name], rows)
        errors = np.empty(len(rows))
        for part in chunks(len(rows), 5_000_000 // len(self.fitted.centre)):
            points = self.fitted.encoder.encode(self.before.take(rows[part]))
            errors[part] = self.fitted.errors(points, self._scores(rows[part]))
        return errors

    def cells(self, name: str, rows: Ints) -> list[Any]:
        return self._column(name, rows).tolist()

    def sort_keys(self, name: str) -> Array:
        return self._column(name, np.arange(len(self)))

    def key(self, row: int) -> int:
        return int(self.before.row_ids[row])

    def row_keys(self) -> Ints:
        return self.before.row_ids


@stored("reconstruction-plot")
class ReconstructionPlot(Switchable):
    """The rows and their rebuilt selves in two of the original attributes."""

    title: str
    table: Reconstruction

    def pickers(self) -> tuple[Picker, ...]:
        names = self.table.fitted.encoder.names
        return (Picker("x", names), Picker("y", names, 1)) if len(names) > 2 else ()

    def draw(self, picked: tuple[int, ...]) -> Plot:
        table, names = self.table, self.table.fitted.encoder.names
        axes = picked or (0, len(names) - 1)
        (x, y), (new_x, new_y) = map(table.original, axes), map(table.rebuilt, axes)
        few, ids = len(table) <= ERRORS_DRAWN, table.before.row_ids
        size = 8.0 if few else 4.0
        layers: list[Layer] = [
            Points(x, y, "ring", size, colour="ink", name="row", subject=ROW, keys=ids),
            Points(new_x, new_y, "circle", size, name="rebuilt", subject=ROW, keys=ids),
        ]
        if few:
            ends = np.column_stack([x, new_x]).ravel(), np.column_stack([y, new_y]).ravel()
            layers.insert(0, Lines(*ends, pairs=True, colour="muted", width=1.0, name="error"))
        # Equal steps show that each row moves at right angles to the kept direction.
        true_angles = len(names) == 2 and table.fitted.encoder.scale == "none"
        across, up = (Axis(names[j]) for j in axes)
        return Plot(self.title, across, up, tuple(layers), equal_aspect=true_angles)


def _biplot(fitted: PrincipalComponents, before: Table, after: Table, ctx: Context) -> RowScatter:
    """It has a second axis even if only one component is kept."""
    if len(fitted.names) == 1 and len(fitted.eigenvalues) > 1:
        fitted = replace(fitted, names=numbered(before, "PC", 2))
        after = fitted.apply(before, ctx)
    shares = zip(fitted.names, fitted.shares, strict=False)
    titles = tuple(f"{name} ({percent(share)} of the variance)" for name, share in shares)
    names = fitted.encoder.names
    return RowScatter("Biplot", after, fitted.names, titles, arrows=fitted.kept, arrow_names=names)


def _scree(fitted: PrincipalComponents, names: list[str]) -> Plot:
    shares = 100 * fitted.shares
    bars = component_bars("Scree", "share of the variance (%)", names, shares, len(fitted.names))
    running = np.cumsum(shares)[:BARS_DRAWN]
    x = np.arange(len(running), dtype=float)
    tips = tuple(f"λ = {number(value)}" for value in fitted.eigenvalues[:BARS_DRAWN])
    line = (
        Lines(x, running, colour="ink", name="cumulative"),
        Points(x, running, size=6.0, colour="ink", subject=COMPONENT, tips=tips),
    )
    return replace(bars, layers=(*bars.layers, *line))


def _present(
    fitted: PrincipalComponents, before: Table, after: Table, params: Params, ctx: Context
) -> Result:
    encoder, kept, eigenvalues = fitted.encoder, len(fitted.names), fitted.eigenvalues
    all_names = [f"PC{k + 1}" for k in range(len(eigenvalues))]
    covariance = fitted.covariance
    shown, running = encoder.names[: len(covariance)], np.cumsum(fitted.shares)
    matrix = Matrix("Covariance", covariance, shown, shown, shading="diverging", subject=COVARIANCE)
    asked_share = None if params["components"] else params["variance"]
    reconstruction = Reconstruction("Reconstruction", before, after, fitted)
    values: dict[str, Scalar] = {
        "variance_kept": float(running[kept - 1]),
        "squared_error": fitted.squared_error,
        "scale": encoder.scale,
        **{f"eigenvalue_{k + 1}": float(value) for k, value in enumerate(eigenvalues[:2])},
    }
    notes = [*encoder.notes, f"The covariances divide by {params['divisor'].replace('-', ' − ')}."]
    if fitted.squared_error:
        notes.append(f"Rebuilt, the rows have a squared error of {number(fitted.squared_error)}.")
    if len(shown) < len(encoder.names):
        notes.append(f"Covariances are shown for the first {len(shown)} columns.")
    if len(eigenvalues) < len(encoder.names):
        notes.append(f"Eigenvalues after the first {len(eigenvalues):,} are 0, and are left out.")
    spectrum = {"eigenvalue": eigenvalues, "share": fitted.shares, "cumulative": running}
    own = Result(
        {
            "Components": f"{kept:,} of {len(encoder.names):,}",
            "Variance kept": percent(running[kept - 1]),
            "λ₁": number(eigenvalues[0]),
            "Scale": encoder.scale,
        },
        values,
        {
            SCORES: _biplot(fitted, before, after, ctx),
            SCREE: _scree(fitted, all_names),
            COVARIANCE: matrix,
            RECONSTRUCTION: ReconstructionPlot("Reconstruction", reconstruction),
        },
        {
            SCREE: ColumnTable(
                "Eigenvalues",
                {"component": tuple(all_names), **spectrum},
                subject=COMPONENT,
                shares=("share", "cumulative"),
            ),
            "eigenvectors": by_attribute(
                "Eigenvectors", encoder, named_columns(all_names, fitted.directions)
            ),
            COVARIANCE: matrix_table(matrix),
            RECONSTRUCTION: reconstruction,
        },
        tuple(notes),
        (PcaWorking(before, after, fitted, covariance, asked_share),),
    )
    return reduced(own, fitted.names, after, params)


PCA = Transformer(
    id="pca",
    title="Principal components (PCA)",
    summary="Replaces the attributes by the few directions along which the rows vary most.",
    citation="Hotelling (1933); Han, Kamber and Pei, Data Mining: Concepts and Techniques, "
    "3rd ed., §3.4.3",
    parameters=(
        components_setting(None, "by variance"),
        Share(
            "variance",
            "Variance",
            0.95,
            when=("components", None),
            help="Unless their number is given, keep the fewest components that hold this share "
            "of the variance.",
        ),
        scale_setting("auto"),
        Choice(
            "divisor",
            "Divisor",
            "n",
            options={"n": "n", "n-1": "n − 1"},
            help="The course divides the covariances by n; scikit-learn and R divide by n − 1. "
            "The directions are the same.",
            convention=True,
        ),
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "pca",
        {"components": 1},
        {
            "eigenvalue_1": 1.15562,
            "eigenvalue_2": 0.0441751,
            "variance_kept": 0.963181,
            "squared_error": 0.441751,
        },
    ),
    check=check_linear,
    fit=fit_pca,
    present=_present,
)
