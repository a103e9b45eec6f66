"""The documents ranked for a query."""

from dataclasses import replace

import numpy as np

from algorithms.core.data.arrays import Floats
from algorithms.core.data.table import Attribute, Kind, Role, Table
from algorithms.core.show.result_table import ResultTable
from algorithms.core.show.row_tables import rows_table
from algorithms.reduce.lsi.algorithm import Topics


def ranking(fitted: Topics, data: Table, by_topics: Floats, by_terms: Floats) -> ResultTable:
    shown = [
        a for a in data.attributes if a.role in (Role.ID, Role.TARGET) and a.name != fitted.text
    ]
    shown += [data.attribute(fitted.text)] if fitted.text else []
    measures = {"cosine": by_topics, "by terms alone": by_terms}
    columns = [(Attribute(data.unused_name(name), Kind.NUMERIC), c) for name, c in measures.items()]
    columns += [(attribute, data.column(attribute.name)) for attribute in shown]
    listing = replace(Table.of(columns), row_ids=data.row_ids)
    return rows_table("Ranking", listing, np.argsort(-by_topics.round(12), kind="stable"))
