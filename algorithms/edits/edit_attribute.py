"""Changes made with the mouse, kept as recipe steps so that a derived table stays refittable."""

from algorithms.core.contract.context import Context
from algorithms.core.contract.method import Ability, Behaviour, Transformer
from algorithms.core.contract.model import Fitted
from algorithms.core.contract.parameters import Choice, Column, Names, Params
from algorithms.core.contract.result import Result
from algorithms.core.data.schema_edits import recoded, with_kind, with_order, with_role
from algorithms.core.data.table import Attribute, Kind, Role, Table
from algorithms.core.storage.stored import stored


@stored("attribute-edit")
class AttributeEdit(Fitted):
    """Makes a column what `wanted` says, with its labels where the edit declared them."""

    wanted: Attribute
    declares_labels: bool

    def apply(self, data: Table, ctx: Context) -> Table:
        name = self.wanted.name
        if name not in data:  # an earlier step of this fold has dropped the column
            return data
        own = data.attribute(name)
        if (own.role, own.guessed) != (self.wanted.role, self.wanted.guessed):
            data = with_role(data, name, self.wanted.role)
        data = with_kind(data, name, self.wanted.kind)
        if not self.declares_labels:
            return data
        codes = recoded(data.column(name), data.attribute(name).values, self.wanted.values)
        return data.with_columns([(self.wanted, codes)])


def _fit_edit(data: Table, params: Params, ctx: Context) -> AttributeEdit:
    name = params["attribute"]
    before = data.attribute(name)
    if params["kind"]:
        data = with_kind(data, name, Kind(params["kind"]))
    if params["role"]:
        data = with_role(data, name, Role(params["role"]))
    if params["order"]:
        data = with_order(data, name, params["order"])
    wanted = data.attribute(name)
    return AttributeEdit(
        wanted, wanted.is_categorical and (wanted.values != before.values or bool(params["order"]))
    )


EDIT_ATTRIBUTE = Transformer(
    id="edit-attribute",
    title="Edit attribute",
    summary="Changes an attribute's kind, role or order of values.",
    parameters=(
        Column("attribute", "Attribute", kinds=tuple(Kind)),
        Choice("kind", "Kind", options={kind: kind for kind in map(str, Kind)}),
        Choice("role", "Role", options={role: role for role in map(str, Role)}),
        Names("order", "Order"),
    ),
    abilities=(Ability.WEIGHTS,),
    fit=_fit_edit,
    present=lambda *_: Result(),
    behaviour=lambda data, params: Behaviour.ROW_WISE,
)
