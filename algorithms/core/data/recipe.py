"""Derived tables. Each remembers its parent and its step, so it is a root plus a recipe."""

from dataclasses import replace

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Behaviour, Configured, Transformer
from algorithms.core.contract.model import Fitted
from algorithms.core.data.table import Kind, Origin, Table
from algorithms.core.storage.stored import stored


@stored("derivation")
class Derivation(Origin):
    """`fitted` saw all of `parent`, so evaluation must fit the step again on each training part."""

    parent: Table
    step: Configured
    fitted: Fitted

    @property
    def transformer(self) -> Transformer:
        assert isinstance(self.step.method, Transformer)
        return self.step.method

    @property
    def behaviour(self) -> Behaviour:
        return self.transformer.behaviour(self.parent, self.step.params)

    def saw_class(self, made: Table) -> set[str]:
        earlier, names = self.parent.saw_class(), [a.name for a in made.attributes]
        carried = {name for name in names if earlier and self.fitted.reads({name}) & earlier}
        if not self._uses_class():
            return carried
        before, features = self.parent, {a.name for a in made.features(tuple(Kind))}
        changed = {n for n in features if n not in before or made.column(n) is not before.column(n)}
        return carried | (changed or features)  # all of them, if the step only chose among them

    def _uses_class(self) -> bool:
        target, params = self.parent.target, self.step.params
        by_class = target is not None and params.get("within") == target.name
        learns = self.behaviour in (Behaviour.FITTED, Behaviour.TRAINING_ONLY)
        return learns and (by_class or self.transformer.needs_class(params))


def derive(parent: Table, step: Configured, ctx: Context) -> Table:
    assert isinstance(step.method, Transformer)
    fitted = step.method.fit(parent, step.params, ctx)
    return replace(
        fitted.apply_to_own(parent, ctx.quiet()), origin=Derivation(parent, step, fitted)
    )


def rederived(data: Table, source: Table, ctx: Context) -> Table:
    """The same recipe, fitted again on another root."""
    for step in recipe(data):
        source = derive(source, step.step, ctx)
    return source


def recipe(data: Table) -> list[Derivation]:
    """The steps from the root to this table."""
    return [*recipe(step.parent), step] if isinstance(step := data.origin, Derivation) else []


def root(data: Table) -> Table:
    return root(data.origin.parent) if data.origin else data
