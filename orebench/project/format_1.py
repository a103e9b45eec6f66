"""The types of format 1 that have since changed. Each function takes the stored fields, already
upgraded themselves, and gives today's object."""

from typing import Any

from algorithms.classify.common.figures import rule_table
from algorithms.classify.decision_tree.figures import leaf_rules
from algorithms.classify.fuzzy_rules.figures import weighed_rules
from algorithms.classify.genetic_rules.algorithm import Ending, Evolution
from algorithms.classify.naive_bayes.working import Estimates
from algorithms.core.storage.codec import Upgrades


def _evolution(ending: str, **others: Any) -> Evolution:
    """Why breeding stopped was stored as a clause of the working."""
    settings: dict[str, Ending] = {
        "a string is fit enough": "threshold",
        "that is the limit": "generations",
    }
    return Evolution(ending=settings.get(ending, "patience"), **others)


UPGRADES: Upgrades = {
    "bayes-views": Estimates,  # the same fields, but its model is declared as a wider type
    "class-rule-table": rule_table,
    "fuzzy-rule-table": lambda rules, measures: weighed_rules(rules),
    "rule-evolution": _evolution,
    "tree-rules": lambda tree: leaf_rules(tree, tree.nodes),
}
