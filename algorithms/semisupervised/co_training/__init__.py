"""Co-training (Han, Kamber and Pei, §9.7.2): two classifiers, on two views, teach each other."""

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Choice, Columns, Integer, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.hidden_labels import HIDE
from algorithms.core.data.table import Table
from algorithms.core.show.text import listed
from algorithms.semisupervised.co_training.algorithm import chosen_views, fit
from algorithms.semisupervised.co_training.figures import both_views, lessons_table
from algorithms.semisupervised.co_training.model import CoTrained
from algorithms.semisupervised.co_training.working import VIEW, LessonsWorking
from algorithms.semisupervised.common.few_labels import (
    EXERCISE_POOL,
    check_learner,
    learner_setting,
)
from algorithms.semisupervised.common.rounds import FALL_BACK, ROUNDS
from algorithms.semisupervised.common.working import summary


def check(data: Table, params: Params) -> None:
    others = {a.name for a in data.attributes} - {a.name for a in data.features()}
    for setting in ("first", "second"):
        if wrong := [name for name in params[setting] or () if name in others]:
            raise SettingError(setting, f"A view holds only features. Leave out {listed(wrong)}.")
    if both := sorted(set(params["first"] or ()) & set(params["second"] or ())):
        raise SettingError("second", f"The views must not overlap. Keep {listed(both)} in one.")
    chosen_views(data, params)
    check_learner(data, params)


def present(model: CoTrained, data: Table, params: Params, ctx: Context) -> Result:
    lessons, views, title = model.lessons, model.last.views, params["learner"].method.title
    figure, pool = both_views(model, data, ctx.child(1, 1)), params["pool"] if lessons.shared else 0
    return summary(lessons.rounds, data, "co-training") | Result(
        figures={VIEW: figure} if figure else {},
        tables={"rounds": lessons_table(lessons, data)},
        notes=(f"View 1 is {listed(views[0])}. View 2 is {listed(views[1])}.",),
        working=(LessonsWorking(lessons, data, views, title, pool, figure),),
    )


CO_TRAINING = Learner(
    id="co-training",
    title="Co-training",
    summary="Two classifiers, each with its own features, label tuples for each other.",
    citation="A. Blum and T. Mitchell, Combining labeled and unlabeled data with co-training "
    "(1998); Han, Kamber and Pei, §9.7.2",
    parameters=(
        learner_setting("naive-bayes", "The classifier of each view."),
        Columns("first", "View 1", auto="the first half", help="The features that f₁ sees."),
        Columns("second", "View 2", auto="the rest", help="The features that f₂ sees."),
        HIDE,
        Choice(
            "variant",
            "Labels go",
            "other",
            options={"other": "to the other", "shared": "to a shared set"},
            help="In the book each classifier's labels train only the other. In the paper they "
            "train both, and are chosen from a small random pool.",
        ),
        Integer(
            "pool",
            "Pool",
            75,
            minimum=1,
            when=("variant", "shared"),
            help="The paper's u: how many unlabelled tuples are on offer in a round.",
        ),
        Integer(
            "per_round",
            "Per round",
            minimum=1,
            advanced=True,
            help="How many tuples each classifier labels in a round. Left alone, it is one for up "
            f"to {EXERCISE_POOL} unlabelled tuples and a twentieth of them for more; with a shared "
            "set, one of the rarest class and the others in proportion.",
        ),
        FALL_BACK,
        ROUNDS,
    ),
    abilities=(Ability.PROBABILITIES, Ability.UNLABELLED),
    example=Example("wine", {"hide": 0.95}, {"label_accuracy": 152 / 169, "rounds": 11}),
    check=check,
    fit=fit,
    present=present,
)
