"""Damaged files give a dataset or a clear refusal. Set OREBENCH_FUZZ for more rounds."""

import os
import random

import numpy as np
import pytest

from algorithms.core.contract.errors import Refusal
from algorithms.core.data.table import Table
from orebench.cli.reading import describe, describe_text
from orebench.files import load_text

ROUNDS = int(os.environ.get("OREBENCH_FUZZ", "1200"))
SEEDS = [
    'TID,items\nT1,"a, b"\nT2,"b, c"\n',
    "T1 a, b\nT2 b, c, a\n",
    "a,b,c\nb,c\nc,a,d,e\n",
    "1 2 3\n2 3\n1 3 4 5\n4\n",
    "<a(bc)d>\n<(ad)c>\n",
    "<0> 1 2 -1 <3> 4 -1 -2\n<1> 2 -1 -2\n",
    "sid,time,item\n1,1,a\n1,2,b\n2,1,a\n",
    "r\\c\tx\ty\na\t1\t2\nb\t3\t4\n",
    "A1(2, 10), A2(2, 5)",
    "% orebench: baskets\n@relation r\n@attribute a {f,t}\n@data\n{0 t}\n{}\n",
]
PIECES = [
    *",;\t|\"' \n\n{}()<>[]%#@?-.\\/:=$é²٣\0\r\u2028\xa0",
    "NA",
    "-1",
    "-2",
    "1e999",
    "9" * 30,
]
PIECES += ["Total", "```\n", "---", "nan", "2024-02-30", "@data\n", "date", "table", "class", "id"]
OPTIONS = [{"as_": a} for a in ("table", "baskets", "sequences", "text", "counts")]
OPTIONS += [{"header": True}, {"header": False}, {"skip": 2}, {"strays": "missing"}]
OPTIONS += [{"delimiter": d} for d in ("none", "space", "aligned", ";")]
OPTIONS += [{"kind": {"n": k}} for k in ("numeric", "date", "binary")] + [{"decimal": ","}]


def damaged(text, rng):
    for _ in range(rng.choice([1, 1, 2, 4, 9])):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 1, 1, 5, 20, 999])
        text = (
            text[:start]
            + rng.choice(["", text[start:end] * 2, *rng.sample(PIECES, 4)])
            + text[end:]
        )
    return text


@pytest.mark.parametrize("family", ["csv", "arff", "bif", "lists"])
def test_damaged_text(inputs, family):
    rng = random.Random(family)
    files = sorted((inputs / family).glob("*"))
    seeds = [path.read_text(encoding="utf-8")[:300] for path in files] or SEEDS
    for _ in range(ROUNDS):
        text = damaged(rng.choice(seeds), rng)
        options = {} if rng.random() < 0.5 else rng.choice(OPTIONS) | rng.choice(OPTIONS)
        try:
            data = load_text(text, name="fuzzed", **options)
            assert len(data) == describe(data)["rows"] > 0
            assert describe_text(data)
            if isinstance(data, Table):
                assert not any(c.dtype == float and np.isinf(c).any() for c in data.columns)
        except Refusal as refusal:
            assert str(refusal).endswith("."), text
        except Exception as error:
            error.add_note(f"{text!r} with {options}")
            raise
