"""Co-training (Han, Kamber and Pei, §9.7.2): two classifiers, on two views, teach each other."""

from __future__ import annotations

from algorithms.core.contract.errors import SettingError
from algorithms.core.contract.method import Ability, Example, Learner, LearnerChoice
from algorithms.core.contract.parameters import Choice, Columns, Integer, Params
from algorithms.core.data.hidden_labels import HIDE
from algorithms.core.data.table import Table
from algorithms.core.show.text import listed
from algorithms.semisupervised.co_training.algorithm import chosen_views, fit, present
from algorithms.semisupervised.common.few_labels import EXERCISE_POOL, check_learner
from algorithms.semisupervised.common.safeguard import FALL_BACK


def check(data: Table, params: Params) -> None:
    others = {a.name for a in data.attributes} - {a.name for a in data.features()}
    for setting in ("first", "second"):
        if wrong := [name for name in params[setting] or () if name in others]:
            raise SettingError(setting, f"A view holds only features. Leave out {listed(wrong)}.")
    if both := sorted(set(params["first"] or ()) & set(params["second"] or ())):
        raise SettingError("second", f"The views must not overlap. Keep {listed(both)} in one.")
    chosen_views(data, params)
    check_learner(data, params)


CO_TRAINING = Learner(
    id="co-training",
    title="Co-training",
    summary="Two classifiers, each with its own features, label tuples for each other.",
    citation="A. Blum and T. Mitchell, Combining labeled and unlabeled data with co-training "
    "(1998); Han, Kamber and Pei, §9.7.2",
    parameters=(
        LearnerChoice(
            "learner",
            "Learner",
            "naive-bayes",
            requires=(Ability.PROBABILITIES,),
            help="The kind of both classifiers. Its probabilities say how sure each is.",
        ),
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
        Integer(
            "rounds",
            "Rounds",
            30,
            minimum=0,
            maximum=10_000,
            advanced=True,
            help="Training stops after this many rounds, or when no tuple is left.",
        ),
    ),
    abilities=(Ability.PROBABILITIES, Ability.UNLABELLED),
    example=Example("wine", {"hide": 0.95}, {"labelled": 9, "hidden": 169}),
    check=check,
    fit=fit,
    present=present,
)
