"""What every clustering shows: the scatter, silhouettes, profiles and the labelled dataset."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.cluster.common import agreement as classes
from algorithms.cluster.common import silhouettes
from algorithms.cluster.common.agreement import cross_counts
from algorithms.cluster.common.figures import (
    CLUSTER,
    NOISE,
    VIEW,
    ClusterScatter,
    group_names,
    groups,
)
from algorithms.cluster.common.settings import MAX_K
from algorithms.cluster.common.silhouettes import Between
from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Behaviour
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Array, Floats, Ints
from algorithms.core.data.recipe import recipe
from algorithms.core.data.schema_edits import with_role
from algorithms.core.data.table import Attribute, Kind, Role, Table
from algorithms.core.show.figures import Figure
from algorithms.core.show.result_table import ColumnTable
from algorithms.core.show.text import listed, number
from algorithms.core.show.working import Subject, Working
from algorithms.core.storage.stored import stored
from algorithms.shared.plane import Space


@stored("cluster-members")
class Members(Working):
    """Names the rows of a cluster. The noise comes after the last cluster."""

    data: Table
    labels: Ints

    def rows(self, subject: Subject) -> Ints | None:
        if subject.kind != CLUSTER:
            return None
        return self.data.row_ids[groups(self.labels) == subject.key]


def present(own: Result, scatter: ClusterScatter, between: Between, ctx: Context) -> Result:
    """Add the family's views to a method's own. No cluster of the scatter is empty."""
    data, labels = scatter.space.data, scatter.labels
    k = int(labels.max()) + 1
    figures: dict[str, Figure] = {VIEW: scatter, **own.figures}
    working, notes = [*own.working, Members(data, labels)], list(own.notes)
    headline, values = dict(own.headline), {**own.values, "silhouette": math.nan}
    by_cluster = np.full(len(group_names(labels)), math.nan)
    if 1 < k <= MAX_K:
        measured = silhouettes.silhouettes(data, labels, between, ctx)
        values["silhouette"], by_cluster[:k] = measured.mean, measured.by_cluster
        headline["Silhouette"] = number(measured.mean)
        figures[silhouettes.VIEW] = measured.plot()
        working.append(measured)
        notes += measured.notes
    if k > MAX_K:
        notes.append(f"Above {MAX_K:,} clusters there are no silhouettes and no table of classes.")
    elif compared := classes.agreement(data, labels):
        values |= {"purity": compared.purity, "adjusted_rand": compared.adjusted_rand}
        figures[classes.VIEW] = compared.matrix()
        working.append(compared)
    whole = replace(
        own,
        headline=headline,
        values=values,
        figures=figures,
        tables={"profiles": _profiles(scatter.space, labels, by_cluster), **own.tables},
        notes=tuple(notes),
        working=tuple(working),
    )
    return with_dataset(whole, data, groups(labels).astype(np.int32), group_names(labels))


def with_dataset(result: Result, data: Table, codes: Ints, names: tuple[str, ...]) -> Result:
    """Row i is in the cluster called `names[codes[i]]`."""
    notes = list(result.notes)
    if unsafe := _classes_seen_by_fitting(data):
        notes.append(
            f"The dataset with the clusters leaves out {listed(unsafe)}: its preparation was "
            "fitted to all the rows, which would flatter a classifier of that class."
        )
    dataset = _with_clusters(data.without(unsafe), codes, names)
    return replace(result, notes=tuple(notes), dataset=dataset)


def _profiles(space: Space, labels: Ints, by_cluster: Floats) -> ColumnTable:
    """Each cluster's means in the attributes' own units, and its commonest nominal values."""
    data, k, each = space.data, len(by_cluster), groups(labels).astype(np.intp)
    rows = np.bincount(each, minlength=k)
    columns: dict[str, Array | tuple[Any, ...]] = {
        "cluster": np.arange(1, k + 1) if labels.min() >= 0 else (*range(1, k), NOISE),
        "rows": rows,
        "silhouette": by_cluster,
    }
    for attribute in space.encoder.attributes:
        name, column = attribute.name, data.column(attribute.name)
        while name in columns:
            name += " (attribute)"
        if attribute.is_categorical:
            counts = cross_counts(each, k, column, len(attribute.values))
            columns[name] = tuple(attribute.values[c.argmax()] if c.any() else None for c in counts)
            continue
        members, values, sizes = each, column, rows
        if not (known := ~np.isnan(column)).all():
            members, values = each[known], column[known]
            sizes = np.bincount(members, minlength=k)
        divisors = np.where(sizes, sizes, np.nan)
        means = np.bincount(members, values, k) / divisors
        # The second pass recovers what a long sum of large values rounds away.
        columns[name] = means + np.bincount(members, values - means.take(members), k) / divisors
    return ColumnTable("Profiles", columns, CLUSTER)


def _classes_seen_by_fitting(data: Table) -> list[str]:
    """The clustered dataset is a new root, so evaluation could not refit these steps per fold."""
    unfitted = (Behaviour.ROW_WISE, Behaviour.QUESTION)
    seen = [step.parent for step in recipe(data) if step.behaviour not in unfitted]
    names = {table.target.name for table in (*seen, data) if seen and table.target}
    return [a.name for a in data.attributes if a.name in names and a.role is not Role.FEATURE]


def _with_clusters(data: Table, codes: Ints, names: tuple[str, ...]) -> Table:
    """A new root whose class is the cluster. A former class is ignored, as it was in clustering."""
    if data.target:
        data = with_role(data, data.target.name, Role.IGNORED)
    column = Attribute(data.unused_name("cluster"), Kind.NOMINAL, Role.TARGET, names)
    labelled = data.with_columns([(column, codes)])
    return replace(labelled, name=f"{data.name} with clusters")
