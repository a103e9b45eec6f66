import argparse
import json

import pytest

from algorithms.core.contract.errors import SettingError
from orebench.cli.reading import add_reading_options, describe, flag_for, reading_options
from orebench.files import load_text


def parsed(*arguments):
    parser = argparse.ArgumentParser()
    add_reading_options(parser)
    return reading_options(parser.parse_args(arguments))


def test_flags_become_reading_options():
    assert parsed(
        *("--as", "table", "--ignore", "a,b", "--ignore", "c", "--date-order", "dmy"),
        *("--kind", "a=binary,b=text", "--order", "age=<=30,>40", "--missing=-999"),
    ) == {
        "as_": "table",
        "ignore": ["a", "b", "c"],
        "date_order": "dmy",
        "kind": {"a": "binary", "b": "text"},
        "order": {"age": "<=30,>40"},
        "missing": ["-999"],
    }
    assert (flag_for("as_"), flag_for("date_order")) == ("--as", "--date-order")
    with pytest.raises(SettingError, match="--kind COL=KIND"):
        parsed("--kind", "binary")


def test_a_description_is_standard_json():
    table = describe(load_text("x,day,c\n1.5,2024-03-01,a\n,,b\n", name="t"))
    assert json.loads(json.dumps(table))["head"] == [[1.5, "2024-03-01", "a"], [None, None, "b"]]
    assert table["columns"][0] == {"name": "x", "kind": "numeric", "role": "feature", "missing": 1}
    baskets = describe(load_text("a,b\nb,c,a\nc\n", name="t"))
    assert (baskets["type"], baskets["rows"], baskets["items"]) == ("baskets", 3, 3)
