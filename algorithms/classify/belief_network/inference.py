"""Questions to a network. Evidence maps a variable's position to its observed state."""

import numpy as np

from algorithms.classify.belief_network.elimination import Elimination, Plan
from algorithms.classify.belief_network.entries import Entries, assignment
from algorithms.core.contract.errors import SettingError
from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.data.belief_network import Network
from algorithms.core.data.table import MISSING
from algorithms.core.show.text import listed
from algorithms.shared.entropy import ln
from algorithms.validation.labels import pairs, positions

Evidence = dict[int, int]
MOST_TRIED = 40


def read_evidence(network: Network, text: str | None, setting: str = "evidence") -> Evidence:
    """From "A=x, B=y"."""
    if not text or not text.strip():
        return {}
    evidence: Evidence = {}
    for name, typed in (pairs(text, network.names) or {"": ""}).items():
        if name not in network.names:
            raise _not_pairs(network, setting)
        variable = network.names.index(name)
        states = network.variables[variable].states
        evidence[variable] = positions([typed], states)[0]
        if evidence[variable] == MISSING:
            if "=" in typed:
                raise _not_pairs(network, setting)
            allowed = listed(states, 12, "or")
            raise SettingError(setting, f"{name} must be {allowed}, not “{typed}”.")
    meant = "".join(network.names[v] + network.variables[v].states[s] for v, s in evidence.items())
    if text.count("=") > len(evidence) + meant.count("="):
        raise SettingError(setting, f"{setting} names a variable twice. Give each one state.")
    return evidence


def _not_pairs(network: Network, setting: str) -> SettingError:
    first = network.variables[0]
    return SettingError(
        setting,
        f"{setting} must name variables and their states, as in “{first.name}={first.states[0]}”. "
        f"The variables are {listed(network.names, 12)}.",
    )


def as_tuple(network: Network, evidence: Evidence) -> list[int]:
    return [evidence.get(variable, MISSING) for variable in range(len(network))]


def _eliminate(plan: Plan, evidence: Evidence) -> Elimination:
    tuples = np.array([as_tuple(plan.entries.network, evidence)])
    return Elimination(plan, ln(plan.entries.weights), tuples)


def evidence_in(states: Ints) -> Evidence:
    return {v: state for v, state in enumerate(states.tolist()) if state != MISSING}


def ask(entries: Entries, query: int, evidence: Evidence) -> Elimination:
    """Only the ancestors of the query and the evidence matter: any other table sums to 1.
    With MISSING as the query, this finds the probability of the evidence alone."""
    relevant = entries.network.with_ancestors({query, *evidence} - {MISSING})
    return _eliminate(Plan(entries, relevant, relevant - set(evidence), query), evidence)


def posteriors(network: Network, evidence: Evidence) -> tuple[list[Floats], float]:
    """Every variable's distribution, and ln P(evidence)."""
    entries, everything = Entries(network), range(len(network))
    done = _eliminate(Plan(entries, everything, set(everything) - set(evidence)), evidence)
    if done.log_evidence[0] == -np.inf:
        raise SettingError("evidence", why_impossible(entries, evidence))
    joint = done.expected_counts(np.ones(1))
    return [joint[entries.rows_of(v)].sum(axis=0) for v in everything], float(done.log_evidence[0])


def why_impossible(entries: Entries, evidence: Evidence) -> str:
    """Names the observations that contradict each other, leaving out those that play no part."""
    culprits = dict(evidence)
    for variable in list(evidence)[:MOST_TRIED]:
        fewer = {other: state for other, state in culprits.items() if other != variable}
        if ask(entries, MISSING, fewer).log_evidence[0] == -np.inf:
            culprits = fewer
    *others, last = (assignment(entries.network, {v: s}) for v, s in culprits.items())
    condition = f" when {listed(others)}" if others else ", whatever else holds"
    return (
        f"This evidence is impossible: the tables give {last} a probability of 0{condition}. "
        "Withdraw an observation, or correct the tables."
    )
