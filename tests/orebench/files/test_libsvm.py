import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

import orebench
from algorithms.core.contract.errors import Refusal
from orebench.files import libsvm, load
from orebench.new_rows import load_like
from tests.contents import columns, kinds, roles


def test_it_agrees_with_scikit_learn(inputs):
    x, y = load_svmlight_file(str(inputs / "formats/libsvm.txt"))
    data = load(inputs / "formats/libsvm.txt")
    np.testing.assert_array_equal(np.column_stack(data.columns[1:]), x.toarray())
    assert (data.target.name, data.y.tolist()) == ("label", y.tolist())
    assert set(roles(data)[1:]) == {"feature"} and set(kinds(data)[1:]) == {"numeric"}


def test_queries_comments_and_empty_rows(read):
    data = read("# made up\n+1 qid:7 0:1.234 2:1e-3 # first\n-1 qid:8\n")
    assert columns(data) == {
        "label": ["1", "-1"],
        "qid": [7, 8],
        "x0": [1.234, 0],
        "x1": [0, 0],
        "x2": [0.001, 0],
    }
    assert roles(data)[:2] == ["target", "ignored"]


def test_a_label_may_be_a_measurement(read):
    assert read("0.5 1:2\n7.25 1:3\n").target.kind == "numeric"


def test_a_narrower_test_file_lines_up(read, tmp_path):
    train = read("1 1:5 3:1\n-1 2:5 4:1\n" * 6)
    (tmp_path / "test").write_text("+1 1:4\n")
    test = load_like(tmp_path / "test", train)
    assert columns(test) == {"label": ["1"], "x1": [4], "x2": [0], "x3": [0], "x4": [0]}
    assert test.target.name == "label"
    assert orebench.load(tmp_path / "test", like=train.attributes).cells("x4") == [0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 2:x", "Line 3"),
        ("1 2:1 2:3", "Line 3 gives feature 2 twice"),
        ("1,2 1:1", "several labels"),
        ("1 99999999999:1", "100,000 columns"),
    ],
)
def test_a_wrong_line_is_named(read, line, cause):
    with pytest.raises(Refusal, match=cause):
        read(f"1 1:1\n0 2:1\n{line}\n")


@pytest.mark.parametrize("text", ["1 9:30 17:45\n2 10:00 16:15\n", "1\n2\n", "1 2 3\n", "1::2::3"])
def test_other_text_is_not_libsvm(text):
    assert not libsvm.is_libsvm(text)
