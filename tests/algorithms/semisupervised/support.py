import numpy as np

from algorithms.core.contract.context import Context
from algorithms.settings import configure
from orebench.samples import load_sample
from tests.support import table

WINE = load_sample("wine")


def fitted(method, data, **settings):
    return method.fit(data, configure(method, settings, data).params, Context())


def clouds(rows, labelled):
    rng = np.random.default_rng(0)
    y = np.arange(rows) % 2
    x = rng.normal(1.5 * y[:, None], 1, (rows, 2))
    labels = ["ab"[c] if i < labelled else None for i, c in enumerate(y)]
    return x, table({"p": x[:, 0], "q": x[:, 1], "class": labels}, "class")


def with_classes(data, labels):
    return data.with_columns([(data.target, labels.astype(np.int32))])
