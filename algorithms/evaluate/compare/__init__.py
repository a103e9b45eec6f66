"""Several learners, or several earlier runs, cross-validated on the same folds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.contract.method import (
    Ability,
    Analysis,
    Behaviour,
    Configured,
    Example,
    Learner,
    LearnerChoices,
    PastRun,
    PastRuns,
    always,
)
from algorithms.core.contract.parameters import SEED, Choice, Integer, Params
from algorithms.core.contract.result import Result, Scalar
from algorithms.core.data.table import Table
from algorithms.core.show.text import listed, percent
from algorithms.evaluate.compare.algorithm import (
    CROSS_VALIDATION,
    Contender,
    contenders,
    cross_validate,
)
from algorithms.evaluate.compare.figures import (
    folds_table,
    intervals_plot,
    roc_figure,
    scores_table,
    tests_table,
    uncorrected_table,
)
from algorithms.evaluate.compare.working import MEASURES, Comparison
from algorithms.validation import roc
from algorithms.validation.date_features import date_notes, unused_date, with_dates_as_numbers
from algorithms.validation.division import Division, divide
from algorithms.validation.evaluation import check_learnable, class_sizes, row_notes
from algorithms.validation.fitting import Task
from algorithms.validation.scoring import rare_class, with_default_positive
from algorithms.validation.settings import FOLDS, INTERVAL, POSITIVE, SIGNIFICANCE, SPLITTING

HANDFUL = ("decision-tree", "naive-bayes", "knn", "svm")
MAX_COMPARED = 20


def check(data: Table, params: Params) -> None:
    setting = params["source"]
    chosen = params[setting] or ()
    if len(chosen) < 2:
        how = {
            "learners": "Choose two learners or more.",
            "runs": "Select two runs or more in the history, with Ctrl+click, and press Compare.",
        }
        raise SettingError(setting, how[setting])
    if len(chosen) > MAX_COMPARED:
        raise SettingError(setting, f"Choose at most {MAX_COMPARED}, not {len(chosen)}.")
    if setting == "runs":
        for method in (run.configured.method for run in chosen):
            if not isinstance(method, Learner):
                raise SettingError(
                    "runs", f"{method.title} is not a classifier. Leave its run out."
                )
        return
    check_learnable(data, CROSS_VALIDATION)
    unable = _unable(data, chosen)
    untouched = tuple(learner.method.id for learner in chosen) == HANDFUL and all(
        learner.label == learner.method.title for learner in unable
    )
    if unable and (not untouched or len(chosen) - len(unable) < 2):
        raise SettingError("learners", next(iter(unable.values())))


def _unable(data: Table, learners: tuple[Configured, ...]) -> dict[Configured, str]:
    reasons, data = {}, data if data.features() else with_dates_as_numbers(data)
    for learner in learners:
        try:
            learner.method.check(data, learner.params)
        except Refusal as refusal:
            reasons[learner] = f"{learner.method.title} cannot take part. {refusal}"
    return reasons


def compare(data: Table, params: Params, ctx: Context) -> Result:
    runs, unable = params["runs"], {}
    if params["source"] == "learners":
        unable = _unable(data, params["learners"])
        runs = [PastRun(each, data) for each in params["learners"] if each not in unable]
    division = divide(Task(runs[0].data, ctx), params)
    unused = unused_date(runs[0].data, division, params)
    field = contenders(runs, unused, ctx)
    asked = field[0].task.asked
    sizes, step = class_sizes(asked), 1 / len(field)
    rare = rare_class(sizes)
    # With fewer rare tuples than folds, most folds would have no ROC curve.
    has_curves = rare is not None and sizes[rare] >= params["folds"]
    by = params["by"] or ("auc" if has_curves else "accuracy")
    # Runs of time are the same whatever the seed.
    repeats = 1 if division.time else params["repeats"]
    scoring = dict(with_default_positive(params, asked.target, sizes))
    scoring |= {"beta": 1.0, "by": by, "repeats": repeats}
    records = [
        cross_validate(contender, i, scoring, sizes, division, ctx.child(i * step, (i + 1) * step))
        for i, contender in enumerate(field)
    ]
    scores = [record.values for record in records]
    found = Comparison(
        tuple(contender.name for contender in field),
        records[0].sizes,
        np.array([record.correct for record in records]),
        repeats,
        np.array([(each["accuracy_low"], each["accuracy_high"]) for each in scores]),
        params["interval"],
        float(sizes.max() / sizes.sum()),
        params["significance"],
        by,
        np.array([record.merits for record in records]),
        np.nan_to_num(np.array([each[by] for each in scores], float)),
        tuple(division.sentences()),
    )
    positive = scores[0]["positive"]
    return Result(
        headline=_headline(found, scores[found.best], rare is not None, division),
        values=_values(found, field, scores) | division.values,
        figures={
            "intervals": intervals_plot(found),
            roc.VIEW: roc_figure(records, asked.classes, sizes, positive),
        },
        tables={
            "scores": scores_table(found, scores, asked.classes[sizes.argmax()]),
            "tests": tests_table(found),
            "uncorrected": uncorrected_table(found),
            "folds": folds_table(found),
        },
        notes=(
            *_other_class(data, asked),
            *unable.values(),
            found.verdict,
            *date_notes(runs[0].data, unused),
            *_notes(found, field, positive),
        ),
        working=(found,),
        front="scores",
    )


def _headline(
    found: Comparison, best: dict[str, Scalar], rare: bool, division: Division
) -> dict[str, str]:
    tied = len(found.leaders)
    who = found.names[found.best] if tied == 1 else f"shared by {tied}"
    label = "Highest" if found.by == "accuracy" else f"Highest {found.measure}"
    shown = {label: f"{found.shown(found.merit[found.best])}, {who}", "Verdict": found.in_short}
    if rare and isinstance(best["recall"], float):
        shown[f"Recall of {best['positive']}"] = percent(best["recall"])
    return shown | ({"Split": division.in_short} if division.in_short else {})


def _values(
    found: Comparison, field: list[Contender], scores: list[dict[str, Scalar]]
) -> dict[str, Scalar]:
    keys = LearnerChoices.keys([contender.learner.method.id for contender in field])
    values: dict[str, Scalar] = {
        "best": keys[found.best],
        "by": found.by,
        "accuracy": float(found.accuracy[found.best]),
        "baseline": found.baseline,
        "tested": found.tuples,
        "clear_winner": all(found.findings[: len(field) - 1]),
        "verdict": found.verdict,
    }
    for key, own in zip(keys, scores, strict=True):
        values |= {f"{key}.{name}": own[name] for name in ("accuracy", "auc", found.by)}
    return values


def _other_class(data: Table, asked: Table) -> Iterator[str]:
    assert asked.target
    if data.target is None or data.target.name != asked.target.name:
        yield f"These runs predict “{asked.target.name}”, which was the class when they were made."


def _notes(found: Comparison, field: list[Contender], positive: Scalar) -> Iterator[str]:
    yield found.description
    several = f", with Holm's allowance for {len(found.pairs)} pairs" if found.pairs[1:] else ""
    yield (
        f"The verdict rests on “adjusted p”: the paired t-test corrected for resampling{several}. "
        "The uncorrected tests overlook that folds share training rows, so their p is too small."
    )
    yield "To predict with one of these learners, run it by itself."
    if positive is None:
        yield "AUC, F1, recall, precision and specificity are macro averages over the classes."
    else:
        yield f"The positive class is “{positive}”."
    if found.repeats > 1:
        yield "The ROC curves and AUC are those of the first repeat."
    steps = [step for contender in field for step in contender.task.steps]
    if refitted := {s.transformer.title: 0 for s in steps if s.behaviour is Behaviour.FITTED}:
        yield f"Fitted again on each training part: {listed(refitted)}."
    yield from row_notes(field[0].task.asked, divided=True)


COMPARE = Analysis(
    id="compare",
    title="Compare classifiers",
    summary="Tests several learners on the same folds, and says which differences are real.",
    citation="Han, Kamber and Pei, §8.5.5 and §8.5.6; C. Nadeau and Y. Bengio, Inference for the "
    "generalization error (2003); S. Holm, A simple sequentially rejective multiple test "
    "procedure (1979)",
    parameters=(
        Choice(
            "source",
            "Compare",
            "learners",
            options={"learners": "learners", "runs": "runs in the history"},
            help="Learners on this dataset, or earlier runs with their settings and preparation.",
        ),
        LearnerChoices(
            "learners",
            "Learners",
            HANDFUL,
            when=("source", "learners"),
            help="The classifiers to compare. Their own settings are under “More settings”.",
        ),
        PastRuns(
            "runs",
            "Runs",
            auto="none",
            when=("source", "runs"),
            help="Classifiers run on the same rows and classes. Each is tested afresh.",
        ),
        FOLDS,
        Choice(
            "by",
            "Rank by",
            options=MEASURES,
            told="by",
            formerly="accuracy",
            help="The measure that the ranking and the t-tests rest on. Automatic is AUC where one "
            "of two classes is rare, and else accuracy.",
        ),
        Integer(
            "repeats",
            "Repeats",
            1,
            minimum=1,
            maximum=100,
            advanced=True,
            help="How many times the cross-validation is done, each with another shuffle. Ten "
            "give a verdict that depends far less on the seed.",
        ),
        replace(SIGNIFICANCE, advanced=True),
        *SPLITTING,
        POSITIVE,
        INTERVAL,
        SEED,
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example("wine", expected={"baseline": 71 / 178, "naive-bayes.accuracy": 174 / 178}),
    needs_class=always,
    check=check,
    run=compare,
)
