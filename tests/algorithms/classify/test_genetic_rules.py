"""Genetic rules, against a search of every string."""

from itertools import product

import numpy as np
import pytest

import orebench
from algorithms.classify.common.items import Tuples
from algorithms.classify.genetic_rules import GENETIC_RULES
from algorithms.classify.genetic_rules.algorithm import Encoding, Habitat, breed
from algorithms.core.contract.context import Context
from algorithms.settings import configure
from orebench.samples import load_sample
from tests.support import table


def fitted(data, seed=1, **settings):
    return GENETIC_RULES.fit(data, configure(GENETIC_RULES, settings, data).params, Context(seed))


def habitat_of(data):
    tuples = Tuples.of(data, None, Context(), gaps=True)
    return Habitat(Encoding(tuples.items, tuples.classes), *tuples.distinct())


def fitness_by_hand(data, string):
    bits = iter(string)
    allowed = {a.name: [value for value in a.values if next(bits)] for a in data.features()}
    covered = np.all([np.isin(data.cells(name), allowed[name]) for name in allowed], axis=0)
    if np.bincount(data.y[covered], minlength=2).argmax() != (c := int(next(bits))):
        return 0
    return covered[data.y == c].mean() * (~covered)[data.y != c].mean()


def test_every_string_has_its_fitness_and_the_example_finds_the_fittest():
    data = load_sample("buys_computer")
    strings = np.array(list(product([False, True], repeat=11)))
    expected = [fitness_by_hand(data, string) for string in strings]
    assert habitat_of(data).fitness(strings) == pytest.approx(expected)
    assert fitted(data).runs[0].best[-1] == pytest.approx(max(expected)) == 4 / 5 * 8 / 9


def test_a_string_reads_as_its_rule():
    columns = {"A1": list("fftt"), "A2": list("ftft"), "class": ["C1", "C1", "C2", "C1"]}
    habitat = habitat_of(table(columns, "class"))
    rule, anything, nothing = (np.array(list(s)) == "1" for s in ("01101", "11110", "00110"))
    assert habitat.encoding.bits(rule) == "01 10 1"
    assert habitat.encoding.text(rule) == "A1 = t AND A2 = f → C2"
    assert habitat.covered(np.array([rule, anything, nothing])).tolist() == [[0, 1], [3, 1], [0, 0]]


@pytest.mark.parametrize("seed", range(4))
def test_the_best_fitness_never_falls(seed):
    runs = fitted(load_sample("wine"), seed=seed, population=10, mutation=0.2).runs
    assert all((np.diff(run.best) >= 0).all() and (run.mean <= run.best).all() for run in runs)
    assert any(run.best[-1] > run.best[0] for run in runs)


def test_one_seed_always_gives_the_same_rules():
    def rules(seed):
        model = fitted(load_sample("wine"), seed=seed, population=10)
        return [model.rules.text(r) for r in range(len(model.runs))]

    assert rules(5) == rules(5) != rules(6)


def test_children_come_from_selection_crossover_and_mutation():
    rng, count = np.random.default_rng(0), 2001
    strings = np.repeat(np.arange(count) % 2 == 1, 20).reshape(count, 20)
    fitness = strings[:, 0].astype(float)

    def children(crossover, mutation):
        made, _ = breed(strings, fitness, {"crossover": crossover, "mutation": mutation}, rng)
        assert made.shape == strings.shape and made[0].all()
        return made[1:]

    # The fitter half loses a tournament of two only when neither rival is from it.
    assert children(0, 0).all(axis=1).mean() == pytest.approx(3 / 4, abs=0.04)
    assert children(0, 1).all(axis=1).mean() == pytest.approx(1 / 4, abs=0.04)
    joins = np.diff(children(1, 0)).sum(axis=1)
    assert joins.max() == 1 and joins.mean() == pytest.approx(2 * 3 / 4 * 1 / 4, abs=0.05)


@pytest.mark.parametrize(
    ("settings", "ending"),
    [({"threshold": 0.1}, "fit enough"), ({"generations": 2}, "limit"), ({}, "25 generations")],
)
def test_breeding_says_why_it_stopped(settings, ending):
    outcome = orebench.run(
        "genetic-rules",
        load_sample("buys_computer"),
        evaluation="training",
        max_rules=1,
        **settings,
    )
    assert ending in outcome.working_text


def test_the_rules_counts_are_those_of_the_tuples_that_they_decide():
    data = load_sample("iris")
    model = fitted(data)
    counts = np.zeros_like(model.rules.counts)
    np.add.at(counts, (model.first_matches(data), data.y), 1)
    assert (counts == model.rules.counts).all()


@pytest.mark.parametrize("name", ["iris", "wine"])
def test_far_better_than_the_commonest_class(name):
    assert orebench.run("genetic-rules", load_sample(name)).values["accuracy"] > 0.85


def test_each_stream_of_one_seed_breeds_its_own_strings():
    data = load_sample("wine")
    params = configure(GENETIC_RULES, {"generations": 0, "max_rules": 1}, data).params
    one, other = Context().map(lambda _, ctx: GENETIC_RULES.fit(data, params, ctx), "ab", "copy")
    assert not np.array_equal(one.runs[0].first, other.runs[0].first)
