"""What the user has chosen on screen, for a report to print the same."""

from collections.abc import Iterable

from algorithms.core.contract.result import Result
from gui.panels.result_pane import ResultPane
from gui.working.pane import WorkingPane
from orebench.report.runs import OnScreen


def on_screen(panes: Iterable[ResultPane], working: WorkingPane) -> dict[Result, OnScreen]:
    picked: dict[Result, dict[str, tuple[int, ...]]] = {}
    for pane in panes:
        if pane.run:
            picked.setdefault(pane.run.result, {}).update(pane.choices())
    return {result: OnScreen(picked[result], working.clicked_in(result)) for result in picked}
