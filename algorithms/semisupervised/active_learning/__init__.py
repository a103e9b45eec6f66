"""Active learning (Han, Kamber and Pei, §9.7.3): the learner chooses which labels to ask for."""

import numpy as np

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Choice, Integer, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.text import counted
from algorithms.semisupervised.active_learning.algorithm import (
    MOST_SCORED,
    STRATEGIES,
    Answer,
    State,
    advance,
    asked_again,
    at_random,
    begin,
    learn,
    simulate,
)
from algorithms.semisupervised.active_learning.answers import Answers, read_answers, with_answers
from algorithms.semisupervised.active_learning.figures import (
    QueriesScatter,
    curve_plot,
    curve_table,
    queries_table,
)
from algorithms.semisupervised.active_learning.learning_curve import CURVE, learning_curve
from algorithms.semisupervised.active_learning.model import ActivelyTrained
from algorithms.semisupervised.active_learning.working import VIEW, QueriesWorking, as_rounds
from algorithms.semisupervised.common.few_labels import check_learner, learner_setting
from algorithms.semisupervised.common.rounds import plane
from algorithms.semisupervised.common.working import ROUNDS_NARRATED, hidden_note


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


def _queries(
    start: State, answers: list[Answer], data: Table, goes_on: bool, ctx: Context
) -> Result:
    here = np.isin([row_id for row_id, _ in answers], data.row_ids)
    answers = [answer for answer, present in zip(answers, here, strict=True) if present]
    state, queries = asked_again(start, answers[:ROUNDS_NARRATED], ctx)
    waiting = advance(state, answers[ROUNDS_NARRATED:], ctx)[1] if goes_on else None
    ids, labels = np.array(answers, int).reshape(-1, 2).T
    rounds, placed = as_rounds(start, answers), plane(data, ctx)
    scatter = QueriesScatter(rounds, data, *placed) if placed else None
    asked = data.locate(ids), labels, tuple(queries), waiting
    strategy, learner = start.params["strategy"], start.params["learner"].method.title
    given, answered = int((start.labels != MISSING).sum()), int((labels != MISSING).sum())
    next_row = int(data.row_ids[waiting.row]) + 1 if waiting else None
    return Result(
        headline={"Labels": f"{given:,} given + {answered:,}"},
        values={"labelled": given, "answered": answered, "next_row": next_row},
        figures={VIEW: scatter} if scatter else {},
        tables={VIEW: queries_table(ids, labels, data.classes)},
        working=(QueriesWorking(data, rounds, *asked, strategy, learner, scatter),),
    )


def present(model: ActivelyTrained, data: Table, params: Params, ctx: Context) -> Result:
    start = begin(data, params, ctx, simulated=model.simulated)
    answers = [(row_id, label) for row_id, label in model.answers.tolist()]
    result = _queries(start, answers, data, not model.simulated, ctx.child(0.2, 0.2, "the queries"))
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
        return result | Result(notes=tuple(notes), dataset=filled)
    notes.append("“Random queries” has as many labels, drawn at random, and the same test rows.")
    if empty:
        notes.append(
            f"The simulated oracle cannot answer for {counted(empty, 'row')} with no class."
        )
    if curve := learning_curve(data, params, ctx.child(0.4, 1)):
        result = Result(figures={CURVE: curve_plot(curve)}) | result
        result |= Result(tables={CURVE: curve_table(curve)}, working=(curve,))
    return result | Result(notes=tuple(notes))


ACTIVE_LEARNING = Learner(
    id="active-learning",
    title="Active learning",
    summary="Asks for the labels of the tuples that it is least sure of.",
    citation="D. Lewis and W. Gale, A sequential algorithm for training text classifiers (1994); "
    "B. Settles, Active Learning Literature Survey (2010); Han, Kamber and Pei, §9.7.3",
    parameters=(
        learner_setting("knn", "The classifier that asks."),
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
        "two_bands",
        {"learner": "naive-bayes", "start": 3},
        {"accuracy": 1, "random_queries_accuracy": 0.77},
    ),
    check=check_learner,
    nests=False,  # its oracle needs the true classes, or a person
    fit=fit,
    present=present,
)
