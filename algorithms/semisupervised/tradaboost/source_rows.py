"""The source table of transfer learning, made to look like the target's training rows."""

from dataclasses import replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Question, Refusal, SettingError
from algorithms.core.contract.model import Classifier, Predictor
from algorithms.core.contract.parameters import Params
from algorithms.core.data.encoder import finite
from algorithms.core.data.hidden_labels import with_labels
from algorithms.core.data.recipe import root
from algorithms.core.data.table import MISSING, NUMERIC, Role, Table
from algorithms.core.show.text import counted
from algorithms.validation.applying import class_name
from algorithms.validation.fitting import without_rows
from algorithms.validation.new_rows import line_up


def check_source(data: Table, params: Params) -> None:
    source = params["source"]
    if source is None:
        raise SettingError("source", "Choose the table to learn from.")
    if weight := source.with_role(Role.WEIGHT):
        raise SettingError(
            "source", f"TrAdaBoost sets the weights itself. Give “{weight.name}” another role."
        )
    test = params["test"] if params["evaluation"] == "test" else None
    for name, tested in (("target", data), ("test file", test)):
        if tested is not None and _share_rows(tested, source):
            raise SettingError(
                "source",
                f"The source holds rows of the {name}, so the model would be tested on rows that "
                "it was trained on. Choose another table.",
            )


def _share_rows(one: Table, other: Table) -> bool:
    return _same_file(root(one), root(other)) and bool(np.isin(one.row_ids, other.row_ids).any())


def _same_file(one: Table, other: Table) -> bool:
    if (len(one), len(one.columns)) != (len(other), len(other.columns)):
        return False
    return one is other or all(
        a.dtype == b.dtype and np.array_equal(a, b, equal_nan=a.dtype != object)
        for a, b in zip(one.columns, other.columns, strict=True)
    )


def prepare_source(params: Params, predictor: Predictor, ctx: Context) -> Params:
    """The source's labelled rows, through the target's recipe. Its notes say what was lost."""
    source = params["source"]
    try:
        new = line_up(predictor, source, params["source_labels"], ctx, may_ignore=False)
        for attribute in new.prepared.features(NUMERIC):
            finite(new.prepared, attribute.name)
    except Question as question:
        raise Question("source_labels", f"In {source.name}: {question}", question.answers) from None
    except Refusal as refusal:
        setting = "source_labels" if isinstance(refusal, SettingError) else "source"
        raise SettingError(setting, f"The source does not fit the target. {refusal}") from None
    usable = (new.actual != MISSING) & (new.actual < len(predictor.prepared.classes))
    if not usable.any():
        none = f"No row of {source.name} has one of the classes of “{class_name(predictor)}”."
        raise SettingError("source", f"{none} Choose another table.")
    # Of the notes for a test file, only that on unknown classes does not hold for a source.
    notes = [f"Source: {note}" for note in new.notes[new.classes != predictor.prepared.classes :]]
    if left := int((~usable).sum()):
        notes.append(
            f"Left out of the source, having none of the target's classes: {counted(left, 'row')}."
        )
    rows = with_labels(new.prepared, new.actual).only(usable)
    return {
        **params,
        "source": replace(rows, name=source.name, notes=tuple(notes), origin=None),
        "source_labels": None,
    }


def pooled(data: Table, params: Params, ctx: Context) -> Table:
    """The source's rows and then the target's, with the target's columns, numbered afresh."""
    schema = without_rows(data)
    source = schema
    if params["source"] is not None:
        source = prepare_source(params, Predictor(schema, (), schema, Classifier()), ctx)["source"]
    pairs = list(zip(source.columns, data.columns, strict=True))
    columns = map(np.concatenate, ctx.child(0, 0, "pooling").each(pairs, "column"))
    return Table.of(zip(data.attributes, columns, strict=True), name=data.name)
