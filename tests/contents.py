"""A dataset's contents as plain values."""

from algorithms.core.data.baskets import Baskets


def columns(table):
    return {attribute.name: table.cells(attribute.name) for attribute in table.attributes}


def rows(table):
    return [list(row) for row in zip(*columns(table).values(), strict=True)]


def kinds(table):
    return [attribute.kind.value for attribute in table.attributes]


def roles(table):
    return [attribute.role.value for attribute in table.attributes]


def lists(data):
    """Each basket or sequence."""
    one = data.basket if isinstance(data, Baskets) else data.sequence
    return [one(i) for i in range(len(data))]


def noted(data, words):
    return any(words in note for note in data.notes)
