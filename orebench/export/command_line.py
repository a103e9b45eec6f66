"""A run as commands that give the same result."""

import shlex
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Configured
from algorithms.core.contract.model import Predictor
from algorithms.core.contract.parameters import Input
from algorithms.core.data.dataset import Dataset
from algorithms.core.data.recipe import recipe, root
from algorithms.core.data.table import Table
from orebench.api import load_input
from orebench.cli.reading import add_reading_options, flag_for, reading_options
from orebench.export.origins import SAMPLE, Options, Origins
from orebench.export.scripts import changed_settings, gives, maker_of
from orebench.files import load
from orebench.new_rows import load_like
from orebench.workspace import Run


@dataclass
class _Input:
    """A FILE argument, with the flags that go with it."""

    file: str
    options: Options = field(default_factory=dict)
    prepare: list[str] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        return [self.file, *_flags(self.options), *self.prepare]


def as_command(run: Run, history: Sequence[Run], origins: Origins) -> str:
    data, model = run.entry.data, run.configured.params.get("model")
    if not isinstance(model, Predictor):
        return shlex.join(_run(run, origins)) + "\n"
    kept = origins.model_file()
    training = [*_run(maker_of(model, history), origins), "--save", kept]
    rows = _input(data, origins, load_like, model.raw)
    predicting = ["orebench", "predict", kept, *rows.words, *_set_flags(run)]
    return f"{shlex.join(training)}\n{shlex.join(predicting)}\n"


def _run(run: Run, origins: Origins) -> list[str]:
    data = run.entry.data
    first = _first(data, origins)
    words = ["orebench", "run", run.configured.method.id, *first.words, *_set_flags(run)]
    for name, parameter, value in changed_settings(run.configured):
        if isinstance(parameter, Input):
            # A second file is read with the first one's options.
            read = partial(load_input, parameter, first=data, ctx=origins.ctx, **first.options)
            source = origins.file(value, lambda path, _, read=read: read(path))  # type: ignore[misc]
            file = source.origin if source else _stored(value, origins).file
            words += ["--with", f"{name}={file}"]
    return words


def _first(data: Dataset, origins: Origins) -> _Input:
    """The root and its recipe; or, if a step cannot be typed, a copy that holds both."""
    steps = recipe(data) if isinstance(data, Table) else []
    try:
        typed = [shlex.join([s.step.method.id, *_settings(s.step, s.parent)]) for s in steps]
    except Refusal:
        return _stored(data, origins)
    found = _input(root(data) if isinstance(data, Table) else data, origins, load)
    found.prepare = [word for step in typed for word in ("--prepare", step)]
    return found


def _input(data: Dataset, origins: Origins, read: Callable[..., Dataset], *like: Dataset) -> _Input:
    """Its file, if the command line reads that as the same data."""
    source = origins.file(
        data, lambda path, given: read(path, *like, origins.ctx, **_as_typed(given))
    )
    return _Input(str(source.origin), source.options) if source else _stored(data, origins)


def _stored(data: Dataset, origins: Origins) -> _Input:
    sample = origins.sample(data)
    return _Input(SAMPLE + sample if sample else origins.copy(data))


def _set_flags(run: Run) -> list[str]:
    return [word for each in _settings(run.configured, run.entry.data) for word in ("--set", each)]


def _settings(configured: Configured, data: Dataset) -> Iterator[str]:
    for name, parameter, value in changed_settings(configured):
        if isinstance(value, Dataset | Predictor):
            continue
        if not gives(parameter, parameter.text(value), value, data):
            raise Refusal(
                f"The setting “{parameter.label}” cannot be typed on a command line. "
                "Use the Python script."
            )
        yield f"{name}={parameter.text(value)}"


def _flags(options: Options) -> Iterator[str]:
    def typed(value: object) -> str:
        return ",".join(value) if isinstance(value, list | tuple) else str(value)

    for name, value in options.items():
        if isinstance(value, dict):
            yield from (f"{flag_for(name)}={column}={typed(v)}" for column, v in value.items())
        elif value is not None:
            yield f"{flag_for(name)}={typed(value)}"


def _as_typed(options: Options) -> Options:
    """What the command line makes of these options' flags."""
    parser = ArgumentParser()
    add_reading_options(parser)
    return reading_options(parser.parse_known_args(list(_flags(options)))[0])
