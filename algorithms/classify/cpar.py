"""CPAR (Yin and Han, 2003): FOIL that lightens covered tuples, and follows close literals too."""

import numpy as np

from algorithms.classify.common.best_rules import SETTINGS, BestRules, grow
from algorithms.classify.common.items import BINS
from algorithms.classify.common.rule_growing import Strategy
from algorithms.classify.common.rule_growing_working import GrowthWorking
from algorithms.classify.common.rules import RULE, Rules
from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Example, Learner
from algorithms.core.contract.parameters import Params, Share
from algorithms.core.contract.result import Result
from algorithms.core.data.arrays import Ints
from algorithms.core.data.table import MISSING, Table
from algorithms.core.show.figures import Axis, Picker, Plot, Points, Switchable, Tree
from algorithms.core.show.text import percent
from algorithms.core.storage.stored import stored

RULES_IN_ONE_TREE = 20


def fit(data: Table, params: Params, ctx: Context) -> BestRules:
    own = params["decay"], params["stop_at"], params["similarity"]
    return grow(data, params, Strategy(params["min_gain"], params["max_length"], *own), ctx)


def _search_tree(rules: Rules, data: Table, drawn: Ints) -> Tree:
    """Each rule as a path of literals under its class. A node stands for the rule that ends at
    it, or else for the first that passes through it, and counts its class's tuples so far."""
    cells = rules.items.cells(data)
    nodes: dict[tuple[int, ...], int] = {(): 0}
    parents, texts, sizes, keys = (
        [-1],
        ["all tuples"],
        [rules.total],
        [drawn[0] if len(drawn) else -1],
    )
    for r, antecedent in zip(drawn.tolist(), rules.antecedents[drawn], strict=True):
        path = (int(rules.consequents[r]), *antecedent[antecedent != MISSING].tolist())
        for depth, last in enumerate(path, 1):
            if path[:depth] not in nodes:
                nodes[path[:depth]] = len(parents)
                parents.append(nodes[path[: depth - 1]])
                texts.append(rules.items.name(last) if depth > 1 else rules.classes[last])
                reached = rules.items.holding(cells, antecedent[: depth - 1]) & (data.y == path[0])
                sizes.append(data.weights[reached].sum())
                keys.append(r)
        keys[nodes[path]] = r
        texts[nodes[path]] += f"\nR{r + 1}: {percent(rules.confidence[r])} right"
    shape = np.array(parents), tuple(texts), np.arange(len(texts)), np.array(sizes)
    return Tree("Search", *shape, subject=RULE if len(rules) else "", keys=np.array(keys))


@stored("cpar-search")
class Search(Switchable):
    """More rules than one tree can show: a point for each, or the tree of one class."""

    model: BestRules
    data: Table

    title = "Search"

    @property
    def _classes(self) -> list[int]:
        return np.unique(self.model.rules.consequents).tolist()

    def pickers(self) -> tuple[Picker, ...]:
        trees = (f"the paths to {self.model.rules.classes[c]}" for c in self._classes)
        return (Picker("Show", ("every rule", *trees)),)

    def draw(self, picked: tuple[int, ...]) -> Plot | Tree:
        rules = self.model.rules
        if picked[0]:
            own = np.flatnonzero(rules.consequents == self._classes[picked[0] - 1])
            return _search_tree(rules, self.data, own)
        points = Points(
            100 * rules.correct / rules.class_counts[rules.consequents],
            self.model.accuracy,
            size=7.0,
            colour=rules.consequents,
            subject=RULE,
            tips=rules.tips(range(len(rules))),
        )
        axes = Axis("share of its class that the rule covers (%)"), Axis("Laplace accuracy")
        return Plot(self.title, *axes, (points,), rules.classes)


def present(model: BestRules, data: Table, params: Params, ctx: Context) -> Result:
    working, count = GrowthWorking(model, data, params["decay"]), len(model.rules)
    if count > RULES_IN_ONE_TREE:
        return working.result(Search(model, data))
    return working.result(_search_tree(model.rules, data, np.arange(count)))


CPAR = Learner(
    id="cpar",
    title="CPAR",
    summary="Classification by predictive association rules, grown as FOIL's are but overlapping.",
    citation="X. Yin and J. Han, CPAR: classification based on predictive association rules "
    "(2003); Han, Kamber and Pei, §9.4.1",
    parameters=(
        *SETTINGS,
        Share(
            "decay",
            "Decay",
            2 / 3,
            maximum=0.99,
            help="What the weight of a positive tuple is multiplied by when a rule covers it.",
        ),
        Share(
            "similarity",
            "Similarity",
            0.99,
            advanced=True,
            help="A literal with this share of the best gain starts a copy of the rule.",
        ),
        Share(
            "stop_at",
            "Stop at δ",
            0.05,
            maximum=0.99,
            advanced=True,
            help="A class needs no more rules once its weight falls to this share of its start.",
        ),
        BINS,
    ),
    abilities=(Ability.WEIGHTS,),
    example=Example(
        "buys_computer",
        {"evaluation": "training"},
        {"first_gain_yes": 2.54972, "first_accuracy_yes": 0.833333},
    ),
    fit=fit,
    present=present,
)
