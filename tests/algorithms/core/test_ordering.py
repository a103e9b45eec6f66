import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from algorithms.core.data.ordering import in_natural_order


def test_numbers_in_labels_count_as_numbers():
    labels = ["I10", "i2", "I", "I1", "Ia", "I02", "I 1", "9", "10"]
    assert in_natural_order(labels) == ["9", "10", "I", "I1", "I02", "i2", "I10", "I 1", "Ia"]


@given(st.lists(st.text("aAb 019.-é", max_size=6)))
def test_it_is_the_order_of_the_words_and_numbers_in_turn(labels):
    def parts(label):
        split = re.split("([0-9]+)", label.casefold())
        return [int(part) if i % 2 else part for i, part in enumerate(split)], label

    assert in_natural_order(labels) == sorted(labels, key=parts)


def test_more_labels_than_are_sorted_at_once():
    labels = [f"case {i}" for i in range(25_000)]
    shuffled = np.random.default_rng(0).permutation(labels).tolist()
    assert in_natural_order(shuffled) == labels
