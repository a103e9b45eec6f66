"""Numbered exercises: the same number always gives the same one."""

from dataclasses import dataclass, replace
from random import Random

from algorithms import running
from algorithms.catalogue import find
from algorithms.core.contract.cancelling import stop_if_cancelled
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Configured
from algorithms.core.contract.result import Result
from algorithms.core.data.dataset import Dataset
from algorithms.core.show.working import Step
from algorithms.settings import configure
from orebench.files.loading import load_text
from orebench.study.problems import PROBLEMS

HIGHEST_NUMBER = 9999
DRAWS = 2000


@dataclass(frozen=True)
class Exercise:
    """The statement asks for the first `covered` steps of the result's working."""

    number: int
    statement: str
    data: Dataset
    configured: Configured
    result: Result
    covered: int

    @property
    def steps(self) -> list[Step]:
        return self.result.steps()[: self.covered]

    @property
    def title(self) -> str:
        return f"{self.configured.method.title}: exercise {self.number}"


def make_exercise(method_id: str, number: int, ctx: Context) -> Exercise:
    method, rng = find(method_id), Random(f"{method_id} {number}")
    for _ in range(DRAWS):
        stop_if_cancelled()
        problem = PROBLEMS[method_id](rng)
        text = "\n".join(",".join(map(str, row)) for row in problem.rows)
        try:
            data = load_text(text, name=f"{method_id} exercise {number}", **problem.options)
            data = replace(data, notes=(problem.statement,))
            configured = configure(method, problem.settings, data)
            result = running.run(configured, data, Context())
        except Refusal:  # such as tuples that are all of one class
            continue
        if problem.suits(result):
            ids = [step.id for step in result.steps()]
            covered = ids.index(problem.until) if problem.until in ids else len(ids)
            return Exercise(number, problem.statement, data, configured, result, covered)
    raise Refusal(f"No exercise could be made from the number {number}. Try another.")
