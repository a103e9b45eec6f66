import itertools
import math

import numpy as np
import pytest

import orebench
from algorithms.catalogue import find
from algorithms.classify.belief_network import algorithm as training
from algorithms.classify.belief_network import elimination
from algorithms.classify.belief_network.entries import Entries
from algorithms.classify.belief_network.inference import posteriors
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal, SettingError
from algorithms.core.data.belief_network import Network, Variable
from algorithms.core.show.working import Subject
from algorithms.core.storage.codec import from_bytes, to_bytes
from algorithms.settings import configure
from orebench import files
from orebench.assets import resource
from orebench.cli import main
from tests.support import assert_formulas_hold, lines, outline, table

YES_NO = ("yes", "no")


def lung():
    return orebench.load_sample("lung_cancer")


def query(network, **settings):
    return orebench.run("belief-query", network, **settings)


def fit(data, **settings):
    method = find("belief-network")
    return method.fit(data, configure(method, settings, data).params, Context())


def random_network(rng, count=6, zeros=False, fewest_states=1):
    sizes, variables = rng.integers(fewest_states, 4, count), []
    for i in range(count):
        parents = rng.permutation(i)[: rng.integers(0, 4)]
        entries = rng.uniform(0.05, 1, (*sizes[parents], sizes[i]))
        if zeros:
            entries[..., 1:] *= rng.random(entries[..., 1:].shape) < 0.6
        entries /= entries.sum(axis=-1, keepdims=True)
        states = tuple(f"s{j}" for j in range(sizes[i]))
        variables.append(Variable(f"v{i}", states, tuple(f"v{p}" for p in parents), entries))
    return Network(tuple(variables[i] for i in rng.permutation(count)))


def joint(network):
    """By brute force: an axis for each variable."""
    sizes = [len(variable.states) for variable in network.variables]
    whole = np.zeros(sizes)
    for states in itertools.product(*map(range, sizes)):
        of = dict(zip(network.names, states, strict=True))
        whole[states] = math.prod(
            v.table[tuple(of[name] for name in (*v.parents, v.name))] for v in network.variables
        )
    return whole


def agreeing(whole, shown):
    kept = np.zeros_like(whole)
    where = tuple(slice(None) if state < 0 else state for state in shown)
    kept[where] = whole[where]
    return kept


def marginal(whole, variable):
    return np.moveaxis(whole, variable, 0).reshape(whole.shape[variable], -1).sum(axis=1)


def drawn(network, rng, count, gaps=0.0):
    whole = joint(network)
    cells = rng.choice(whole.size, count, p=whole.ravel())
    tuples = np.stack(np.unravel_index(cells, whole.shape), axis=1)
    return np.where(rng.random(tuples.shape) < gaps, -1, tuples)


def as_table(network, tuples, target):
    columns = {
        v.name: [None if state < 0 else v.states[state] for state in column]
        for v, column in zip(network.variables, tuples.T, strict=True)
        if (column >= 0).any()
    }
    return table(columns, target)


@pytest.mark.parametrize(
    ("asked", "evidence", "expected"),
    [
        ("LungCancer", "", 0.311),
        ("PositiveXRay", "", 0.4177),
        ("LungCancer", "PositiveXRay=yes", 0.670098),
        ("LungCancer=no", " positivexray = YES ", 1 - 0.670098),
        ("LungCancer", "PositiveXRay=yes,Smoker=yes", 0.916786),
        ("Smoker", "LungCancer=yes", 0.684887),
        ("Smoker", "LungCancer=yes, FamilyHistory=yes", 0.406780),
    ],
)
def test_the_books_queries(asked, evidence, expected):
    outcome = query(lung(), query=asked, evidence=evidence)
    assert outcome.values["probability"] == pytest.approx(expected, abs=1e-6)
    assert_formulas_hold(outcome.result.steps())


def test_with_everything_observed_the_answer_is_the_joint_probability():
    outcome = query(lung(), evidence="FamilyHistory=yes,Smoker=no,LungCancer=yes,PositiveXRay=no")
    assert outcome.values["evidence_probability"] == pytest.approx(0.1 * 0.7 * 0.5 * 0.1)
    assert "0.1 × 0.7 × 0.5 × 0.1 = 0.0035" in lines(outcome.result.steps())[-1]


@pytest.mark.parametrize("seed", range(40))
def test_inference_agrees_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, zeros=seed % 2)
    shown = [rng.integers(len(v.states)) if rng.random() < 0.4 else -1 for v in network.variables]
    evidence = {v: int(state) for v, state in enumerate(shown) if state >= 0}
    kept = agreeing(joint(network), shown)
    if not kept.any():
        with pytest.raises(Refusal, match="impossible"):
            posteriors(network, evidence)
        return
    beliefs, log_evidence = posteriors(network, evidence)
    assert math.exp(log_evidence) == pytest.approx(kept.sum())
    result = query(
        network, evidence=",".join(f"{network.names[v]}=s{s}" for v, s in evidence.items())
    ).result
    for variable, belief in enumerate(beliefs):
        assert belief == pytest.approx(marginal(kept, variable) / kept.sum())
        steps = result.explain(Subject("variable", variable))
        assert_formulas_hold(steps)
        if variable not in evidence:
            last = steps[-1].blocks[-1 - len(belief) : -1]
            assert [equation.value for equation in last] == pytest.approx(belief)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"evidence": "Smoker=maybe"}, "yes or no"),
        ({"evidence": "Smoke=yes"}, "The variables are"),
        ({"evidence": "Smoker=yes, Smoke=yes"}, "The variables are"),
        ({"evidence": "Smoker=yes, Smoker=no"}, "twice"),
        ({"query": "Smoke"}, "must be one of"),
        ({"query": "Smoker", "evidence": "Smoker=no"}, "in the evidence"),
    ],
)
def test_a_mistyped_question_is_refused(settings, words):
    with pytest.raises(SettingError, match=words):
        query(lung(), **settings)


def test_impossible_evidence_names_only_what_conflicts():
    coins = [Variable(name, YES_NO, (), np.array([0.5, 0.5])) for name in "abc"]
    copy = Variable("copy", YES_NO, ("b",), np.eye(2))
    with pytest.raises(Refusal, match=r"give copy = no a probability of 0 when b = yes\."):
        query(Network((*coins, copy)), evidence="a=yes, b=yes, copy=no")


def test_a_dense_network_is_refused_from_its_graph_alone():
    roots = [Variable(f"r{i}", YES_NO, (), np.full(2, 0.5)) for i in range(40)]
    children = [
        Variable(a.name + b.name, YES_NO, (a.name, b.name), np.full((2, 2, 2), 0.5))
        for a, b in itertools.combinations(roots, 2)
    ]
    with pytest.raises(Refusal, match="too dense"):
        query(Network((*roots, *children)))


def test_thousands_of_observations_do_not_underflow():
    noisy = np.array([[0.6, 0.4], [0.4, 0.6]])
    signs = [Variable(f"x{i}", YES_NO, ("cause",), noisy) for i in range(1201)]
    network = Network((Variable("cause", YES_NO, (), np.full(2, 0.5)), *signs))
    outcome = query(network, evidence=",".join(f"x{i}={YES_NO[i % 2]}" for i in range(1201)))
    assert outcome.values["probability"] == pytest.approx(0.6)
    assert_formulas_hold(outcome.result.steps())


@pytest.mark.parametrize(
    ("rule", "after", "likelihood"),
    [
        (
            "divide-by-sum",
            [0.243243, 0.330472, 0.800259, 0.492375, 0.701854, 0.127915, 0.891517, 0.225910],
            -10.0715,
        ),
        (
            "projected",
            [0.183333, 0.311905, 0.804605, 0.492222, 0.705072, 0.108168, 0.905947, 0.208436],
            -10.4658,
        ),
    ],
)
def test_one_gradient_step_with_the_cancer_hidden(rule, after, likelihood):
    data = orebench.load_sample("lung_cancer_tuples")
    result = orebench.run("belief-network", data, network=lung(), steps=1, step=rule).result
    numbers = result.tables["entries"].numbers
    yes = [20, 6.66667, 1.18421, 0.222222, 1.30435, 3.47032, 2.43749, 4.03127]
    no = [3.33333, 4.28571, 0.263158, 1.77778, 0.289855, 1.83663, 1.24810, 2.34399]
    assert numbers["first gradient"] == pytest.approx(np.ravel([yes, no], "F"), rel=1e-5)
    assert numbers["probability"][::2] == pytest.approx(after, abs=1e-6)
    assert result.values["log_likelihood"] == pytest.approx(likelihood, abs=1e-4)
    inferred = next(step for step in result.steps() if step.title.startswith("Likewise")).blocks[0]
    expected = [0.947368, 0.111111, 0.913043, 0.0136986, 0.333333]
    assert [row[-1] for row in inferred.rows] == pytest.approx(expected, abs=1e-6)
    assert_formulas_hold(result.steps())


@pytest.mark.parametrize("target", [[], ["--target", "LungCancer"]])
def test_the_exercise_runs_from_the_command_line(target, capsys):
    tuples, network = (resource("samples", f"lung_cancer{end}") for end in ("_tuples.csv", ".bif"))
    arguments = ["run", "belief-network", str(tuples), "--with", f"network={network}", *target]
    assert not main([*arguments, "--set", "steps=1", "--json"], render=None)
    assert '"log_likelihood": -10.465' in capsys.readouterr().out


@pytest.mark.parametrize("seed", range(6))
def test_the_gradient_matches_finite_differences(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, 4)
    entries, tuples = Entries(network), drawn(network, rng, 12, gaps=0.3)

    def likelihood(weights):
        whole = joint(entries.network_with(weights))
        return sum(math.log(agreeing(whole, shown).sum()) for shown in tuples)

    sample = training.Sample(entries, tuples, np.ones(12))
    found, expected = sample.expect(entries.weights)
    assert found == pytest.approx(likelihood(entries.weights))
    slopes = [
        (likelihood(entries.weights + nudge) - likelihood(entries.weights - nudge)) / 2e-6
        for nudge in 1e-6 * np.eye(len(entries))
    ]
    assert expected / entries.weights == pytest.approx(slopes, abs=1e-5)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, 0.9), ({"rate": 0.01}, 0.9), ({"rate": 5}, 0.9), ({"step": "divide-by-sum"}, 0.75)],
)
def test_where_nine_yes_and_one_no_settle(settings, expected):
    data = table({"x": [0] * 10, "answer": ["yes"] * 9 + ["no"]}, "answer")
    network = Network((Variable("answer", YES_NO, (), np.full(2, 0.5)),))
    model = fit(data, network=network, training="gradient", **settings)
    assert model.network.variables[0].table[0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_on_complete_data_the_gradient_reaches_the_counted_tables(seed):
    rng = np.random.default_rng(seed)
    truth = random_network(rng, zeros=seed % 2, fewest_states=2)
    tuples, entries = drawn(truth, rng, 500), Entries(truth)
    data, start = (
        as_table(truth, tuples, "v0"),
        entries.network_with(training.random_start(entries, rng)),
    )
    counted = fit(data, network=start, laplace=False).network
    for variable, family in zip(counted.variables, counted.families, strict=True):
        counts = np.zeros(variable.table.shape)
        np.add.at(counts, tuple(tuples[:, family].T), 1)
        assert variable.table * counts.sum(axis=-1, keepdims=True) == pytest.approx(counts)
    climbed = fit(data, network=start, training="gradient").network
    assert Entries(climbed).weights == pytest.approx(Entries(counted).weights, abs=2e-4)


@pytest.mark.parametrize("rate", [None, 0.5])
@pytest.mark.parametrize("seed", range(4))
def test_with_a_hidden_variable_the_likelihood_never_falls(seed, rate):
    rng = np.random.default_rng(seed)
    truth = random_network(rng, 5, fewest_states=2)
    tuples = drawn(truth, rng, 60, gaps=0.1)
    tuples[:, truth.names.index("v0")] = -1
    data = as_table(truth, tuples, "v4")
    result = orebench.run(
        "belief-network", data, network=truth, rate=rate, evaluation="training", training="gradient"
    ).result
    history = result.model.model.training.log_likelihoods
    assert (np.diff(history) >= 0).all() and history[-1] > history[0]
    whole = joint(result.dataset)
    assert history[-1] == pytest.approx(sum(math.log(agreeing(whole, x).sum()) for x in tuples))
    assert_formulas_hold(result.steps())


def test_a_hidden_cause_is_found_from_uniform_tables():
    def caused(effect):
        signs = (Variable(name, YES_NO, ("cause",), effect) for name in "abcd")
        return Network((Variable("cause", YES_NO, (), np.full(2, 0.5)), *signs))

    truth = caused(np.array([[0.9, 0.1], [0.1, 0.9]]))
    tuples = drawn(truth, np.random.default_rng(0), 2000)
    tuples[:, 0] = -1
    data, blank = as_table(truth, tuples, "d"), caused(np.full((2, 2), 0.5))
    for sign in fit(data, network=blank).network.variables[1:]:
        assert sorted(sign.table[:, 0]) == pytest.approx([0.1, 0.9], abs=0.04)
    with pytest.raises(SettingError, match="nothing to count"):
        fit(data, network=blank, training="counts")


@pytest.mark.parametrize("most_cells", [elimination.MAX_CELLS, 100])
def test_predictions_with_gaps_agree_with_enumeration(most_cells, monkeypatch):
    monkeypatch.setattr(elimination, "MAX_CELLS", most_cells)
    monkeypatch.setattr("algorithms.core.data.arrays.CELLS_AT_ONCE", 500)
    rng = np.random.default_rng(3)
    network = random_network(rng, 7, fewest_states=2)
    tuples, target = drawn(network, rng, 60, gaps=0.1), network.names.index("v2")
    data = as_table(network, tuples, "v2")
    found, whole = fit(data, network=network, training="none").probabilities(data), joint(network)
    tuples[:, target] = -1
    for shown, probabilities in zip(tuples, found, strict=True):
        kept = agreeing(whole, shown)
        assert probabilities == pytest.approx(marginal(kept, target) / kept.sum())


def test_a_learned_graph_finds_the_pair_that_naive_bayes_cannot_use():
    from sklearn.metrics import mutual_info_score

    a, b, noise = np.random.default_rng(0).integers(0, 2, (3, 400))
    columns = {"a": a, "b": b, "noise": noise, "class": a ^ b}
    data = table({name: list(map(str, values)) for name, values in columns.items()}, "class")
    assert orebench.run("belief-network", data).values["accuracy"] == 1
    arc = max(fit(data).arcs, key=lambda arc: arc.information)
    within = [(a ^ b) == label for label in (0, 1)]
    expected = sum(rows.mean() * mutual_info_score(a[rows], b[rows]) for rows in within)
    assert {arc.parent, arc.child} == {1, 2} and arc.information == pytest.approx(expected)
    assert len(fit(data, structure="tan").arcs) == 2


def test_the_naive_graph_is_naive_bayes():
    data = orebench.load_sample("buys_computer")
    case = "age=youth, income=medium, student=yes, credit_rating=fair"
    outcome = orebench.run("belief-network", data, structure="naive", laplace=False, case=case)
    assert outcome.values["posterior"] == pytest.approx(0.804505, abs=1e-6)


def test_a_trained_network_survives_bif_and_reads_the_numbers_again(tmp_path):
    iris = orebench.load_sample("iris")
    result = orebench.run("belief-network", iris).result
    assert result.values["accuracy"] > 0.9
    assert outline(from_bytes(to_bytes(result), find).steps()) == outline(result.steps())
    notes = orebench.run("belief-network", iris, network=result.dataset).result.notes
    assert "came from these same rows" in notes[0]
    files.write(result.dataset, tmp_path / "iris.bif")
    again = fit(iris, network=orebench.load(tmp_path / "iris.bif"), training="none")
    assert again.probabilities(iris) == pytest.approx(result.model.model.probabilities(iris))


def test_a_value_that_is_no_state_is_refused():
    data = table({"Smoker": ["yes", "often"], "LungCancer": ["yes", "no"]}, "LungCancer")
    with pytest.raises(SettingError, match="“often” in row 2"):
        fit(data, network=lung())
