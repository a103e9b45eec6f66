"""The working of the cycle: retrieve, reuse, revise, retain."""

from collections.abc import Iterator

from algorithms.classify.case_based.figures import VIEW
from algorithms.classify.case_based.model import CaseBase
from algorithms.core.data.table import Table
from algorithms.core.show.text import counted
from algorithms.core.show.working import Decision, Step, Working
from algorithms.core.storage.stored import stored


@stored("case-base-working")
class CycleWorking(Working):
    """`typical` is the problem that is solved for show, unless the user gave one."""

    model: CaseBase
    typical: Table | None

    def steps(self) -> Iterator[Step]:
        cycle = (
            f"The case base holds {counted(self.model.cases.weights.sum(), 'case')}, each a "
            "problem with its solution. For a new problem X: retrieve the cases most like it, "
            "reuse their solutions, revise the answer if it proves wrong, and retain X."
        )
        ending = "To revise an answer and retain the case, use “Pose a case…”."
        if self.typical is not None:
            ending = f"As an example, X has the median or mode of each attribute. {ending}"
        yield Step("Keep the cases", [cycle, Decision(ending)], VIEW)
        if self.typical is not None:
            yield from self.model.explain(self.typical, 0)
