"""The datasets and runs that are open. Every change makes a new state, so undo is a step back."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from algorithms.core.contract.method import Analysis, Configured, Learner
from algorithms.core.contract.result import Result
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.table import Table
from algorithms.core.storage.stored import stored
from algorithms.evaluate.predict import PREDICT

UNDO_DEPTH = 100


@stored("entry")
class Entry:
    """An open dataset. Those with the same `numbering` mean the same row by the same row id.
    A case that was typed for a prediction is `beside` the dataset that was current then."""

    id: int
    data: Dataset
    numbering: int
    parent: int | None = None
    beside: int | None = None


@stored("run")
class Run:
    """`entry` is the dataset as it was at the time; `made` is the id of the one the run made."""

    id: int
    configured: Configured
    entry: Entry
    result: Result
    made: int | None = None

    @property
    def shown_with(self) -> int | None:
        """The id of the dataset that is current while the run is shown, if not its own."""
        return self.entry.beside if self.configured.method is PREDICT else self.made


@stored("state")
class State:
    """`run_names` are by run id. They are kept apart so that naming a run leaves it the same
    object, with its views and its working as they were."""

    entries: tuple[Entry, ...] = ()
    runs: tuple[Run, ...] = ()
    run_names: dict[str, str] = field(default_factory=dict)

    def entry(self, entry_id: int | None) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == entry_id), None)

    def run(self, run_id: int | None) -> Run | None:
        return next((run for run in self.runs if run.id == run_id), None)

    def name_of(self, run: Run) -> str:
        """What the user has called it, if anything."""
        return self.run_names.get(str(run.id), "")

    def title_of(self, run: Run) -> str:
        """Its name, or else its method's title."""
        return self.name_of(run) or run.configured.method.title

    def keeping(self, entries: tuple[Entry, ...], runs: tuple[Run, ...]) -> "State":
        """A name goes with its run, whose id may be given out again."""
        names = {str(run.id): name for run in runs if (name := self.name_of(run))}
        return State(entries, runs, names)

    def origin_of(self, entry: Entry) -> Entry:
        """The dataset that it was derived from in the first place, or itself."""
        parent = self.entry(entry.parent)
        return self.origin_of(parent) if parent else entry

    def lineage(self, parent: int | None = None) -> Iterator[Entry]:
        """Everything derived from `parent`, each dataset before those derived from it."""
        for entry in self.entries:
            if entry.parent == parent:
                yield entry
                yield from self.lineage(entry.id)


@dataclass(frozen=True)
class Change:
    label: str
    state: State


class Workspace:
    def __init__(self, state: State | None = None) -> None:
        self.listeners: list[Callable[[], None]] = []
        self.reset(state or State())

    def reset(self, state: State) -> None:
        """Start again from a saved or an empty state."""
        self.state = state
        self.saved: State | None = state
        self.done: list[Change] = []
        self.undone: list[Change] = []
        entries = (*state.entries, *(run.entry for run in state.runs))
        used = [0, *(run.id for run in state.runs), *(max(e.id, e.numbering) for e in entries)]
        self._ids = count(max(used) + 1)
        self._notify()

    @property
    def modified(self) -> bool:
        return self.state is not self.saved

    def mark_saved(self, state: State | None) -> None:
        self.saved = state
        self._notify()

    def add_dataset(self, data: Dataset, parent: Entry | None = None) -> Entry:
        entry = self._new_entry(data, parent)
        label = f"{'make' if parent else 'open'} {entry.data.name}"
        self._change(label, replace(self.state, entries=(*self.state.entries, entry)))
        return entry

    def add_case(self, case: Table, beside: Entry) -> Entry:
        entry = replace(self._new_entry(case, None), beside=beside.id)
        self._change("type a case", replace(self.state, entries=(*self.state.entries, entry)))
        return entry

    def replace_dataset(
        self,
        entry: Entry,
        data: Dataset,
        label: str,
        *,
        same_rows: bool,
        derived: Mapping[Entry, Dataset] | None = None,
    ) -> Entry:
        """`derived` are its descendants, made again. Runs keep the data that they ran on."""
        numbering = entry.numbering if same_rows else next(self._ids)
        changed = {
            old.id: replace(old, data=new, numbering=numbering)
            for old, new in {entry: data, **(derived or {})}.items()
        }
        entries = tuple(changed.get(each.id, each) for each in self.state.entries)
        self._change(label, replace(self.state, entries=entries))
        return changed[entry.id]

    def remove_dataset(self, entry: Entry) -> None:
        """Its runs, and the datasets derived from it, go with it."""
        gone = {entry.id, *(each.id for each in self.state.lineage(entry.id))}
        entries = tuple(each for each in self.state.entries if each.id not in gone)
        runs = tuple(run for run in self.state.runs if run.entry.id not in gone)
        self._change(f"remove {entry.data.name}", self.state.keeping(entries, runs))

    def add_run(self, configured: Configured, entry: Entry, result: Result) -> Run:
        """A dataset that the run made is opened in the same change."""
        entries, made = self.state.entries, None
        method = configured.method
        on_request = isinstance(method, Learner) or (
            isinstance(method, Analysis) and method.dataset_on_request
        )
        if result.dataset is not None and not on_request:
            derived = isinstance(result.dataset, Table) and result.dataset.origin is not None
            name = result.dataset.name
            if name == entry.data.name:
                name = f"{name} · {method.short_title}"
            new = self._new_entry(replace(result.dataset, name=name), entry if derived else None)
            entries, made = (*entries, new), new.id
        run = Run(next(self._ids), configured, entry, result, made)
        self._change(f"run {method.title}", self.state.keeping(entries, (*self.state.runs, run)))
        return run

    def remove_run(self, run: Run) -> None:
        runs = tuple(each for each in self.state.runs if each is not run)
        label = f"remove {self.state.title_of(run)}"
        self._change(label, self.state.keeping(self.state.entries, runs))

    def name_run(self, run: Run, name: str) -> None:
        """An empty name takes the run's name away."""
        state, name = self.state, " ".join(name.split())
        if run in state.runs and name != state.name_of(run):
            named = replace(state, run_names={**state.run_names, str(run.id): name})
            self._change(f"rename {state.title_of(run)}", named.keeping(state.entries, state.runs))

    def undo(self) -> None:
        self._travel(self.done, self.undone)

    def redo(self) -> None:
        self._travel(self.undone, self.done)

    def _travel(self, source: list[Change], destination: list[Change]) -> None:
        if source:
            change = source.pop()
            destination.append(Change(change.label, self.state))
            self.state = change.state
            self._notify()

    def _new_entry(self, data: Dataset, parent: Entry | None) -> Entry:
        taken = {entry.data.name for entry in self.state.entries}
        names = (data.name if copy == 1 else f"{data.name} {copy}" for copy in count(1))
        named = replace(data, name=next(name for name in names if name not in taken))
        entry_id = next(self._ids)
        if parent is None:
            return Entry(entry_id, named, entry_id)
        return Entry(entry_id, named, parent.numbering, parent.id)

    def _change(self, label: str, state: State) -> None:
        self.done = [*self.done[1 - UNDO_DEPTH :], Change(label, self.state)]
        self.undone = []
        self.state = state
        self._notify()

    def _notify(self) -> None:
        for listener in self.listeners:
            listener()
