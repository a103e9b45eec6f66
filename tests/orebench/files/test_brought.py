"""Files as people bring them, and questions as they are printed."""

import csv
import random
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from scipy.stats import chi2_contingency

import orebench
from algorithms.core.contract.errors import Question, Refusal
from orebench.files import load, load_text
from tests.contents import columns, kinds, lists, noted, roles, rows

INPUTS = Path(__file__).with_name("inputs")


def brought(name, **options):
    [path] = [*INPUTS.glob(f"brought/{name}*"), *INPUTS.glob(f"exams/{name}*")]
    return load(path, **options)


@pytest.mark.parametrize(
    ("file", "size"),
    [
        ("nan-padded", "30 baskets · 5 items"),
        ("quoted-basket", "20 baskets · 5 items"),
        ("mostly-single", "9 baskets · 3 items"),
        ("title-basket", "5 baskets · 4 items"),
        ("spmf-names", "4 baskets · 3 items"),
        ("comment3", "5 baskets · 5 items"),
        ("comment-mid", "5 baskets · 5 items"),
        ("chinese-baskets", "4 baskets · 4 items"),
        ("spmf-seq-60names", "49 sequences"),
        ("nested-lists", "3 sequences · 6 items"),
        ("event-lines", "3 sequences · 5 items"),
        ("swallowed-rows", "30 rows · 2 attributes"),
        ("tsv-quote", "30 rows · 2 attributes"),
        ("preamble", "8 rows · 11 attributes"),
        ("survey-rows", "30 rows · 3 attributes"),
        ("r-rownames", "30 rows · 4 attributes"),
        ("intro-sheet", "40 rows · 3 attributes"),
        ("mixed-whitespace", "30 rows · 7 attributes"),
        ("double-colon", "30 rows · 3 attributes"),
        ("orange-tab", "40 rows · 4 attributes"),
        ("total-brand", "4 rows · 3 attributes"),
        ("paste-points-negative", "3 rows · 3 attributes"),
        ("paste-fullwidth-commas", "4 rows · 1 attribute"),
    ],
)
def test_it_opens_whole_with_no_question_or_warning(file, size):
    data = brought(file)
    assert data.size.startswith(size)
    assert not data.warnings


@pytest.mark.parametrize("path", sorted(INPUTS.glob("exams/*")), ids=lambda path: path.stem)
def test_a_paste_is_read_as_its_file_is(path):
    pasted, opened = load_text(path.read_text(encoding="utf-8"), name="pasted"), load(path)
    contents = rows if hasattr(opened, "attributes") else lists
    assert contents(pasted) == contents(opened)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(1,2), (3,4), (5,6)", [["P1", 1, 2], ["P2", 3, 4], ["P3", 5, 6]]),
        ("A（1，2），B（3，－4）。", [["A", 1, 2], ["B", 3, -4]]),
        ("D = {(1,2), (3,4)}", [["P1", 1, 2], ["P2", 3, 4]]),
        ("3，5，8，13", [[3], [5], [8], [13]]),
        ("3、5、8", [[3], [5], [8]]),
        ("1.5,2.5, 4", [[1.5], [2.5], [4]]),
        ("[[1, 2.5], [3, 4],\n [5, 6]]", [[1, 2.5], [3, 4], [5, 6]]),
        ("年龄，收入\n21，3.5\n35,4.5\n", [[21, 3.5], [35, 4.5]]),
    ],
)
def test_typed_exercises(text, expected):
    assert rows(load_text(text, name="typed")) == expected


def test_lists_in_other_notations():
    python = "dataset = [['tea', 'jam', 'pie'],\n ['jam', 'tea'],\n ['pie', 'jam'], ['tea']]"
    assert lists(load_text(python, name="t"))[1:] == [["jam", "tea"], ["pie", "jam"], ["tea"]]
    assert lists(load_text("1 3:9:4 5\n2 3 4:6:1 2 3\n", name="t")) == [["1", "3"], ["2", "3", "4"]]
    unclosed = load_text("7 -1 8 9 -1 2\n7\n8 -1 2\n", name="t")
    assert lists(unclosed) == [[["7"], ["8", "9"], ["2"]], [["7"]], [["8"], ["2"]]]
    assert lists(brought("spmf-names"))[0] == ["tea", "jam"]
    assert lists(brought("nested-lists"))[1] == [["7", "8", "2"], ["9"]]
    events = brought("event-lines")
    assert lists(events)[1] == [["P", "R", "T"], ["Q"]]
    assert events.times[:3].tolist() == [5, 9, 12]
    assert noted(brought("title-basket"), "Shop sales March")


def test_headerless_files_with_odd_delimiters(read):
    assert not brought("mixed-whitespace").has_header
    assert rows(brought("double-colon"))[1] == [2, "Film number 2 (1991)", "Drama|Western"]
    assert rows(read('a<>b\n1<>"x<>y"\n2<>z\n', delimiter="<>")) == [[1, "x<>y"], [2, "z"]]
    assert rows(read("1.5\t\t2\t3\n2.5\t4\t5\n3.5\t6\t\t7\n"))[2] == [3.5, 6, 7]


@pytest.mark.parametrize("file", ["swallowed-rows.tsv", "tsv-quote.tsv"])
def test_stray_quotes_stay_in_their_cells(file):
    with (INPUTS / "brought" / file).open(encoding="utf-8", newline="") as lines:
        expected = list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))[-30:]
    assert [list(map(str, row)) for row in rows(brought(file))] == expected


@pytest.mark.parametrize("seed", range(30))
def test_no_line_is_joined_to_another_unannounced(read, seed):
    rng = random.Random(seed)
    mark = rng.choice(",\t;")
    cells = [f"word{i} and more" for i in range(40)]
    for i in rng.sample(range(40), rng.randrange(1, 5)):
        cells[i] = rng.choice(['"{}', '{}"', '"{}" too']).format(cells[i])
    text = "".join(
        f"{mark.join(row)}\n" for row in [("a", "text", "n"), *(("x", c, "1") for c in cells)]
    )
    try:
        assert len(read(text)) == 40
    except Question as question:
        assert question.setting == "quotes"
    assert read(text, quotes=False).cells("text") == cells


def test_a_cell_of_several_lines_is_kept_and_announced(read):
    data = read('n\tremark\n1\t"two\nlines"\n2\tone\n3\tmore\n')
    assert data.cells("remark")[0] == "two\nlines"
    assert noted(data, "several lines from line 2")


def test_a_table_whose_rows_were_quoted_whole(read):
    assert rows(read('"a,b,c"\n"1,""x, y"",2"\n"3,z,4"\n')) == [[1, "x, y", 2], [3, "z", 4]]


def test_a_header_of_two_rows(read):
    text = "town,Men,,Women,,\n,young,old,young,old,all\n"
    data = read(text + "".join(f"t{i},{i},2,3,4,5\n" for i in range(9)))
    assert list(columns(data)) == [
        "town",
        "Men young",
        "Men old",
        "Women young",
        "Women old",
        "all",
    ]


def test_oranges_headers_are_obeyed():
    data = brought("orange3")
    assert kinds(data) == ["text", "numeric", "ordinal", "nominal", "numeric", "binary"]
    assert roles(data) == ["ignored", "feature", "feature", "feature", "weight", "target"]
    assert data.attribute("grade").values == ("low", "mid", "high")
    assert data.cells("age") == [21, 35, 40, None]
    flags = brought("orange-flags")
    assert list(columns(flags)) == ["name", "age", "kind", "junk", "code"]
    assert roles(flags) == ["ignored", "feature", "target", "ignored", "feature"]
    assert flags.attribute("code").values == ("1", "2")
    assert brought("orange-tab").target.name == "returned"
    assert brought("orange-tab", target="meal").target.name == "meal"


def test_a_numbered_row_above_and_a_block_of_notes_below(read):
    body = "".join(f"{i}.5,{i * i},3,4\n" for i in range(20))
    data = read(f"1,2,3,4\na,b,c,d\n{body}\nNotes,\n1,Estimated\n2,\n")
    assert (list(columns(data)), len(data)) == (list("abcd"), 20)


def test_a_surveys_second_header_row(read):
    body = "".join(f"{i},yes,no,{'ab'[i % 2]}\n" for i in range(20))
    assert len(read(f"who,q1,q2,q3\n,Response,Response,Response\n{body}____\nMade by us\n")) == 20


def test_percentages_mean_the_same_in_csv_and_xlsx():
    assert columns(brought("percent.csv")) == columns(brought("percent.xlsx"))
    assert brought("tax-k").cells("income")[0] == 125_000


def predicted(model, origin):
    return list(model.predict(origin).tables["predictions"]["predicted"])


@pytest.mark.parametrize("released", [False, True])
def test_a_model_takes_new_rows_in_either_unit(released):
    files = [INPUTS / "brought" / name for name in ("percent.csv", "percent.xlsx", "tax-k.csv")]
    if released:
        saved = INPUTS.parents[1] / "released" / "units-1.0.0.orebench"
        *discounts, tax = orebench.outcomes(orebench.open_project(saved))
        assert tax.data.cells("income")[0] == 125
    else:
        *discounts, tax = (orebench.run("decision-tree", file) for file in files)
    for model in discounts:
        own = orebench.predict(model, model.data).values["accuracy"]
        assert own > 0.9
        assert [model.predict(file).values["accuracy"] for file in files[:2]] == [own, own]
    tree = orebench.run("knn", tax.data, k=1)
    single = pd.DataFrame({"refund": "No", "status": "Single", "income": ["70K", "90K"]})
    for income in (["70K", "90K"], [70_000, 90_000], [70, 90]):
        assert predicted(tree, single.assign(income=income)) == ["No", "Yes"]
        assert predicted(tax, single.assign(income=income)) == predicted(tax, single)
    assert predicted(tree, INPUTS / "brought" / "tax-new.csv") == ["Yes"]
    for typed in ("90K", "90000"):
        case = f"refund=No, status=Single, income={typed}"
        assert orebench.run("knn", tax.data, k=1, case=case).values["case"] == "Yes"


def test_a_model_of_bare_percentages_takes_them_with_their_sign():
    frame = pd.DataFrame({"rate": [10, 20, 70, 80], "class": list("aabb")})
    model = orebench.run("knn", frame, k=1)
    assert predicted(model, pd.DataFrame({"rate": ["15%", "75%"]})) == ["a", "b"]


def test_a_code_for_missing_values_is_offered(read):
    with pytest.raises(Question, match="−200") as asked:
        brought("sentinel")
    assert asked.value.setting == "missing_codes"
    for answer in ({"missing_codes": True}, {"missing": "-200"}):
        assert rows(brought("sentinel", **answer))[3] == [None, None, 29.2]
    assert rows(brought("sentinel", missing_codes=False))[3] == [-200, -200, 29.2]
    assert len(read("gain\n" + "\n".join(map(str, [-200, -150, -20, 0, 30, 90, 99, 99])))) == 8
    assert read("x,s\n-9,NA\n1,a\n2,b\n", missing="-9").cells("s")[0] is None


def test_minus_one_is_a_code_beside_other_codes_and_else_a_warning(read):
    text = "days,spread\n" + "-1,-9.99\n" * 3 + "".join(f"{i},0.{i}\n" for i in range(30))
    assert rows(read(text, missing_codes=True))[0] == [None, None]
    assert "−1" in read(text.replace("-9.99", "0.5")).warnings[0]


def test_the_marks_of_a_statistical_office():
    data = brought("office-marks")
    assert [row[1:] for row in rows(data)[:2]] == [[81.5, 77.4, 81.5], [74.4, None, None]]
    assert noted(data, "flags")


def test_times_and_durations_are_numbers(read):
    assert brought("clock-time").cells("time")[0] == pytest.approx(22 + 37 / 60)
    t, duration, short, _ = rows(brought("x-times"))[2]
    assert (t, duration, short) == pytest.approx([11.05, 24 + 21900 / 3600, 187.5 / 3600])
    assert read("t\n1:30 PM\n12:15 am\n").cells("t") == [13.5, 0.25]
    assert read("lap\n59:24\n1:02:06\n").cells("lap") == pytest.approx([0.99, 1.035])
    assert read("Time;x\n18.30.00;1\n04.00.00;2\n").cells("Time") == [18.5, 4]
    assert read("song\n3:45\n4:30\n").cells("song") == [3.75, 4.5]


def test_dates_as_spreadsheets_and_forms_export_them(read):
    assert read("date,n\n45366,1\n,2\n").cells("date") == [datetime(2024, 3, 15), None]
    assert read("sales per day\n45366\n30000\n").cells("sales per day") == [45366, 30000]
    stamp = read("Timestamp\n2019/10/01 12:38:43 PM GMT+8\n").cells("Timestamp")
    assert stamp == [datetime(2019, 10, 1, 4, 38, 43)]


def test_two_digit_years(read):
    assert [day.year for day in brought("two-digit-years").cells("born")] == [1955, 1968, 1971]
    soon = datetime.now().year + 3
    assert read(f"due\n13/01/{soon % 100}\n").cells("due")[0].year == soon
    assert read(f"born\n13/01/{soon % 100}\n").cells("born")[0].year == soon - 100
    years = range(soon - 100, soon - 25)
    series = read("day\n" + "".join(f"13/01/{year % 100:02}\n" for year in years))
    assert [day.year for day in series.cells("day")] == list(years)


def test_kinds(read):
    assert rows(brought("padded-number"))[0] == ["b", 53.5, 5, 139, "-"]
    assert kinds(brought("zero-one"))[1:6] == ["binary"] * 4 + ["numeric"]
    scale = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")
    assert {(a.kind, a.values) for a in brought("likert").attributes} == {("ordinal", scale)}
    assert brought("e-code").cells("seat")[:2] == ["2E3", "1E5"]
    assert kinds(read("income\nlow\nhigh\nmedium\nlow\n")) == ["nominal"]
    assert read("zip\n" + "00501\n02134\n" * 20).cells("zip")[0] == "00501"
    assert read("temperature\n273K\n300 K\n").cells("temperature") == [273, 300]


@pytest.mark.parametrize(
    ("file", "encoding", "word"), [("latin-sign", "cp1252", "°C"), ("gbk-yesno", "gb18030", "是")]
)
def test_an_encoding_that_cannot_be_told_is_asked_about(file, encoding, word):
    with pytest.raises(Question) as asked:
        brought(file)
    assert word in asked.value.answers[encoding]
    assert word in str(columns(brought(file, encoding=encoding)))


def test_workbooks(tmp_path):
    assert "never calculated" in brought("x-formula").warnings[0]
    merged = brought("x-types")
    assert merged.cells("g") == ["A", "A", "B", "B"]
    assert merged.cells("t") == [3.5, 13.5, 23.5, 33.5]
    for results, warned in (([0, 0], True), ([2, 4], False)):
        with xlsxwriter.Workbook(tmp_path / "f.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["a", "twice"])
            for row, result in enumerate(results, 1):
                sheet.write(row, 0, row)
                sheet.write_formula(row, 1, f"=2*A{row + 1}", None, result)
        assert bool(load(tmp_path / "f.xlsx").warnings) == warned


@pytest.mark.parametrize("options", [{}, {"as_": "counts"}])
@pytest.mark.parametrize(
    ("file", "counts"),
    [("totals-column", [[20, 10], [12, 18]]), ("totals-sigma", [[20, 5], [10, 15]])],
)
def test_totals_do_not_enter_chi_square(file, counts, options):
    values = orebench.run("chi-square", brought(file, **options)).values
    assert values["p_value"] == pytest.approx(chi2_contingency(counts, correction=False).pvalue)


@pytest.mark.parametrize("seed", range(20))
def test_totals_are_known_by_their_arithmetic(seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(5, 60, rng.integers(2, 5, 2))
    frame = pd.DataFrame(counts).add_prefix("c").add_prefix("r", axis=0)
    margins = rng.choice(["row", "column", "both"])
    name = rng.choice(["Total", "合计", *(["whatever"] * (margins == "both"))])
    if margins != "row":
        frame[name] = frame.sum(axis=1)
    if margins != "column":
        frame.loc[name] = frame.sum()
    for options in ({}, {"as_": "counts"}):
        data = load_text(frame.to_csv(sep="\t"), name="t", **options)
        expected = chi2_contingency(counts, correction=False).pvalue
        assert orebench.run("chi-square", data).values["p_value"] == pytest.approx(expected)


def test_totals_that_do_not_add_up_are_not_passed_over(read):
    text = "\tyes\tno\nmen\t20\t10\nwomen\t12\t18\nTotal\t35\t29\n"
    assert "do not add up" in read(text).warnings[0]
    with pytest.raises(Refusal, match="do not add up"):
        orebench.run("chi-square", read(text))


def test_subtotals_go_with_their_total(read):
    text = "what,n\na,1\nb,2\nSubtotal,3\nc,4\nd,5\ne,6\nSubtotal,15\nTotal,18\n"
    assert read(text).cells("what") == list("abcde")


@pytest.mark.parametrize(
    "text",
    [
        ",yes,Total,no\nmen,20,30,10\nwomen,12,30,18\n",
        ",yes,no\nmen,20,10\nwomen,12,18\nSum,32,28\nTotal,32,28\n",
    ],
)
def test_totals_are_found_in_any_place(read, text):
    outcome = orebench.run("chi-square", read(text, as_="counts"))
    assert outcome.values["chi_square"] == pytest.approx(60 * (20 * 18 - 10 * 12) ** 2 / 806400)


@pytest.mark.parametrize(("above", "gap"), [("Loans of 2020\n\n", ""), ("", "\n")])
def test_oranges_header_below_a_title_or_among_blank_lines(read, above, gap):
    lines = ["a,b,c", "d,c,c", "class,,meta", "1,2,3", "2,5,6", "1,8,9"]
    data = read(above + f"\n{gap}".join(lines))
    assert (len(data), roles(data)) == (3, ["target", "feature", "ignored"])


@pytest.mark.parametrize("remark", ["checked", "to check"])
@pytest.mark.parametrize(("flags", "role"), [("class,,", "target"), (",,", "feature")])
def test_oranges_header_with_a_column_added_to_every_row(read, remark, flags, role):
    lines = ["d,c,c", flags, "1,2,3", "2,5,6", "1,8,9"]
    data = read("a,b,c,remarks\n" + "".join(f"{line},{remark}\n" for line in lines))
    assert (data.cells("b"), roles(data)[0]) == ([2, 5, 8], role)


def test_millions_and_billions_in_words(read):
    data = read("pay,people\n$127 million,1.4 billion\n$93.5 Million,2 billion\n$1.2bn,3 billion\n")
    assert data.cells("pay") == [127e6, 93.5e6, 1.2e9]
    assert data.cells("people") == [1.4e9, 2e9, 3e9]


def test_a_terminals_colours_are_left_out(read):
    data = read("n,state\n1,\x1b[1;32mup\x1b[0m\n5,down\n2,up\n")
    assert data.cells("state") == ["up", "down", "up"]
    assert any("colour codes" in note for note in data.notes)


def test_one_note_names_all_the_marks_for_missing_values(read):
    data = read("a,b,c\n1,red,n/a\n-,N/A,5\n3,blue,6\n7,red,2\n")
    assert [note for note in data.notes if "as missing" in note] == [
        "“-”, “N/A” and “n/a” count as missing in “a”, “b” and “c”."
    ]


def test_a_comma_before_a_space_is_no_decimal_comma(read):
    assert lists(read("30, 36, 47\n36, 50, 52\n", as_="baskets"))[0] == ["30", "36", "47"]


@pytest.mark.parametrize("written", ["13 Jul 1930 - 15:00", "July13,1930 15:00"])
def test_dates_with_odd_spacing(read, written):
    assert read(f"when\tx\n{written}\t1\n").cells("when") == [datetime(1930, 7, 13, 15)]
