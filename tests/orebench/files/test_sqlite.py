import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from algorithms.core.contract.errors import Question, Refusal
from orebench.files import load
from tests.contents import columns, noted, roles

PEOPLE = '''
    CREATE TABLE "the ""people""" (k INTEGER PRIMARY KEY AUTOINCREMENT, code TEXT, x, day DATE);
    INSERT INTO "the ""people""" VALUES (4, '007', 1.234, '2024-03-01'), (9, '012', NULL, NULL);
'''


@pytest.fixture
def database(tmp_path):
    def database(script):
        with closing(sqlite3.connect(tmp_path / "a.db")) as connection:
            connection.executescript(script)
        return tmp_path / "a.db"

    return database


@pytest.mark.parametrize("mode", ["delete", "wal"])
def test_the_only_table_opens_and_the_file_is_untouched(database, tmp_path, mode):
    path = database(f"PRAGMA journal_mode = {mode}; {PEOPLE} CREATE TABLE empty (a);")
    before = path.read_bytes()
    data = load(path)
    assert columns(data) == {
        "k": [4, 9],
        "code": ["007", "012"],
        "x": [1.234, None],
        "day": [datetime(2024, 3, 1), None],
    }
    assert roles(data)[0] == "id"
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_several_tables_are_asked_about(database):
    path = database(f"{PEOPLE} CREATE TABLE t (a); INSERT INTO t VALUES (5);")
    with pytest.raises(Question) as asked:
        load(path)
    assert (asked.value.setting, list(asked.value.answers)) == ("sheet", ['the "people"', "t"])
    assert columns(load(path, sheet="t")) == {"a": [5]}


def test_views_and_formulas_are_not_run(database):
    path = database(
        "CREATE TABLE t (a, twice AS (2 * a)); INSERT INTO t VALUES (5);"
        "CREATE VIEW v AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) "
        "SELECT * FROM n;"
    )
    data = load(path)
    assert columns(data) == {"a": [5]} and noted(data, "“twice”")
    with pytest.raises(Refusal, match="no table “v”"):
        load(path, sheet="v")


def test_text_that_is_not_utf8(database):
    path = database("CREATE TABLE t (a); INSERT INTO t VALUES (CAST(x'636166e9' AS TEXT));")
    with pytest.raises(Refusal, match="encoding"):
        load(path)
    assert load(path, encoding="cp1252").cells("a") == ["café"]
