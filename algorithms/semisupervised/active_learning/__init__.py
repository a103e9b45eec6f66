"""Active learning (Han, Kamber and Pei, §9.7.3): the learner chooses which labels to ask for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Ability, Example, Learner, LearnerChoice
from algorithms.core.contract.model import Classifier
from algorithms.core.contract.parameters import Choice, Integer, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Ints
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.text import counted
from algorithms.core.storage.stored import stored
from algorithms.semisupervised.active_learning.algorithm import (
    MOST_SCORED,
    STRATEGIES,
    at_random,
    begin,
    learn,
    simulate,
)
from algorithms.semisupervised.active_learning.answers import Answers, read_answers, with_answers
from algorithms.semisupervised.active_learning.learning_curve import CURVE, learning_curve
from algorithms.semisupervised.active_learning.working import present_queries
from algorithms.semisupervised.common.few_labels import Taught, check_learner, hidden_note


@stored("actively-trained")
class ActivelyTrained(Taught):
    """`answers` has a row id and a class in each line. `baseline` had as many random answers
    where the oracle is `simulated`, and none where it is a person."""

    last: Classifier
    baseline: Classifier
    answers: Ints
    simulated: bool

    def rivals(self) -> dict[str, Classifier]:
        return {"Random queries" if self.simulated else "Labelled only": self.baseline}


def fit(data: Table, params: Params, ctx: Context) -> ActivelyTrained:
    looks_up = MISSING not in data.y and not params["answers"]
    simulated = looks_up if params["oracle"] == "automatic" else params["oracle"] == "simulated"
    start = begin(data, params, ctx, simulated=simulated)
    if simulated:
        answers = simulate(start, data.y, params["queries"], ctx.child(0, 0.2))
        instead = at_random(start, data.y, len(answers))
    else:
        answers = read_answers(params["answers"], data.classes)
        instead = []
    last, baseline = (learn(start, each, ctx.child(0.2, 0.2)).model for each in (answers, instead))
    if last is None or baseline is None:
        raise Refusal("No row has a class yet. Label one tuple of each class to start from.")
    return ActivelyTrained(last, baseline, np.array(answers, int).reshape(-1, 2), simulated)


def present(model: ActivelyTrained, data: Table, params: Params, ctx: Context) -> Result:
    start = begin(data, params, ctx, simulated=model.simulated)
    answers = [(row_id, label) for row_id, label in model.answers.tolist()]
    result = present_queries(start, answers, data, ctx.child(0.2, 0.4), goes_on=not model.simulated)
    empty, given = int((data.y == MISSING).sum()), int((start.labels != MISSING).sum())
    notes = []
    if hidden := len(data) - empty - given:
        notes.append(hidden_note(data, hidden, given))
    if start.pool.sum() > MOST_SCORED:
        notes.append(f"Each query is the best of {MOST_SCORED:,} tuples drawn from the pool.")
    if not model.simulated:
        notes.append("“Labelled only” is the same learner without your answers, on the same rows.")
        if empty:
            notes.append("Your answers are a biased sample, so they train but are never tested on.")
        if not answers:
            notes.insert(0, "Nothing is answered yet. Use “Label rows…”, or the setting answers.")
        filled = with_answers(data, answers) if empty and answers else None
        return replace(result, notes=tuple(notes), dataset=filled)
    notes.append("“Random queries” has as many labels, drawn at random, and the same test rows.")
    if empty:
        notes.append(
            f"The simulated oracle cannot answer for {counted(empty, 'row')} with no class."
        )
    curve = learning_curve(data, params, ctx.child(0.4, 1))
    return replace(
        result,
        figures=({CURVE: curve.plot()} if curve else {}) | result.figures,
        tables=result.tables | ({CURVE: curve.table()} if curve else {}),
        notes=tuple(notes),
        working=(*result.working, *([curve] if curve else [])),
    )


ACTIVE_LEARNING = Learner(
    id="active-learning",
    title="Active learning",
    summary="Asks for the labels of the tuples that it is least sure of.",
    citation="D. Lewis and W. Gale, A sequential algorithm for training text classifiers (1994); "
    "B. Settles, Active Learning Literature Survey (2010); Han, Kamber and Pei, §9.7.3",
    parameters=(
        LearnerChoice(
            "learner",
            "Learner",
            "knn",
            requires=(Ability.PROBABILITIES,),
            help="The classifier that asks. Its probabilities say how unsure it is.",
        ),
        Choice(
            "strategy",
            "Ask by",
            "margin",
            options=STRATEGIES,
            help="How the unlabelled tuples are scored. For two classes the first three agree.",
        ),
        Integer(
            "members",
            "Members",
            5,
            minimum=2,
            maximum=100,
            when=("strategy", "committee"),
            help="The committee's size. Each member learns from a bootstrap sample of the labels.",
        ),
        Choice(
            "oracle",
            "Oracle",
            "automatic",
            options={"automatic": "automatic", "simulated": "simulated", "person": "you"},
            help="Who answers. A simulated oracle looks up hidden labels. Left alone, it is "
            "simulated if every row has a class, and you if some have not or you have answered.",
        ),
        Integer(
            "queries",
            "Queries",
            20,
            minimum=0,
            maximum=1000,
            when=("oracle", "automatic", "simulated"),
            help="How many labels the simulated oracle gives.",
        ),
        Answers(
            "answers",
            "Answers",
            auto="none yet",
            when=("oracle", "automatic", "person"),
            help="Your answers in order, by row number: 12=yes, 40=no, and 7=? for a pass.",
        ),
        Integer(
            "start",
            "Start with",
            1,
            minimum=1,
            advanced=True,
            help="How many labels of each class are left to start from, where labels are hidden.",
        ),
    ),
    abilities=(Ability.PROBABILITIES, Ability.UNLABELLED),
    example=Example(
        "two_bands", {"learner": "naive-bayes", "start": 3}, {"labelled": 6, "answered": 20}
    ),
    check=check_learner,
    fit=fit,
    present=present,
)
