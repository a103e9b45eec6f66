"""The data that comes with Orebench."""

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Refusal
from algorithms.core.contract.method import Example, Method
from algorithms.core.data.dataset import Dataset
from algorithms.core.show.text import listed
from orebench.assets import resource
from orebench.files import load


@dataclass(frozen=True)
class Sample:
    name: str
    file: str
    about: str
    credit: str
    options: dict[str, Any] = field(default_factory=dict)
    featured: bool = False
    family: str = ""


@cache
def samples() -> dict[str, Sample]:
    listing = tomllib.loads(resource("samples", "samples.toml").read_text(encoding="utf-8"))
    return {name: Sample(name, **details) for name, details in listing.items()}


def load_sample(name: str, ctx: Context | None = None) -> Dataset:
    if name not in samples():
        raise Refusal(f"There is no sample “{name}”. There are {listed(samples(), 99)}.")
    sample = samples()[name]
    data = load(resource("samples", sample.file), ctx, **sample.options)
    return replace(data, name=name, notes=(sample.about, f"Source: {sample.credit}", *data.notes))


def load_example(
    method: Method, ctx: Context | None = None, example: Example | None = None
) -> tuple[Dataset, dict[str, Any]]:
    """The data of an example, by default the method's own, and the settings that go with it."""
    example = example or method.example
    if example is None:
        raise Refusal(f"{method.title} has no example.")
    inputs = {name: load_sample(sample, ctx) for name, sample in example.inputs.items()}
    return load_sample(example.sample, ctx), {**example.settings, **inputs}
