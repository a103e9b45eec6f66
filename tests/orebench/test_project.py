import errno
import io
import json
import os
import random
import stat
import subprocess
import sys
from dataclasses import replace
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from algorithms import running
from algorithms.core.contract.context import Context
from algorithms.core.contract.errors import Cancelled, Refusal
from algorithms.core.contract.method import Configured
from algorithms.core.contract.result import Result
from algorithms.core.data.baskets import Baskets
from algorithms.core.data.table import Attribute, Kind, Table
from algorithms.edits.edit_attribute import EDIT_ATTRIBUTE
from algorithms.settings import configure
from orebench.project import Project, atomic, contents, open_project, save
from orebench.workspace import Entry, State, Workspace
from tests.support import outline, table

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions or limits")


def small_project():
    data = table({"x": [1.5, None, 3], "<b>性别": ["男", "女", None]}, "<b>性别").with_columns(
        [
            (Attribute("note", Kind.TEXT), np.array(["a\nb", None, ""], object)),
            (Attribute("day", Kind.DATE), np.array(["2024-03-01", "NaT", "1900"], "M8[us]")),
        ]
    )
    workspace = Workspace()
    entry = workspace.add_dataset(data)
    workspace.add_dataset(Baskets.of([["tea", "milk"], [], ["tea"]], name="shop"))
    edit = configure(EDIT_ATTRIBUTE, {"attribute": "x", "kind": "ordinal"}, data)
    workspace.add_run(edit, entry, running.run(edit, entry.data, Context()))
    return Project(workspace.state, {"run": 4, "layout": "AAAA"})


def holding(column):
    return Project(State((Entry(1, Table.of([(Attribute("x", Kind.NUMERIC), column)]), 1),)))


def noise():
    return holding(np.random.default_rng(0).normal(size=700_000))


@pytest.fixture
def path(tmp_path):
    saved = tmp_path / "작업 1.orebench"
    save(small_project(), saved)
    return saved


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, changes, compression=ZIP_DEFLATED):
    packed = {**members(path), **changes}
    with ZipFile(path, "w", compression) as archive:
        for name, content in packed.items():
            if content is not None:
                archive.writestr(name, content)


def edit(path, member, old, new):
    content = members(path)[member]
    assert old in content
    repack(path, {member: content.replace(old, new)})


def assert_untouched(path):
    assert outline(open_project(path)) == outline(small_project())
    assert list(path.parent.iterdir()) == [path]


def test_a_project_reopens_as_it_was_with_its_lineage_shared(path):
    assert_untouched(path)
    root, _, derived = open_project(path).state.entries
    assert derived.data.origin.parent is root.data


def test_it_holds_json_and_plain_arrays_and_no_paths(path):
    for name, content in members(path).items():
        assert path.parent.name.encode() not in content and b"algorithms." not in content
        if name.endswith(".json"):
            json.loads(content, parse_constant=pytest.fail)
        else:
            np.load(io.BytesIO(content), allow_pickle=False)


def test_long_and_strided_arrays_reopen_with_progress(path):
    column = np.random.default_rng(0).normal(size=1_400_000)[::2]
    saving, opening = [], []
    save(holding(column), path, Context(on_progress=lambda share, _: saving.append(share)))
    reopened = open_project(path, Context(on_progress=lambda share, _: opening.append(share)))
    assert np.array_equal(reopened.state.entries[0].data.column("x"), column)
    for shares in (saving, opening):
        assert len(set(shares)) > 3 and np.all(np.diff(shares) > -1e-9) and shares[-1] <= 1


@pytest.fixture
def cancelling_halfway(cancel):
    return Context(on_progress=lambda share, _: share > 0.5 and cancel.set())


@pytest.fixture(params=["nameless where possible", "named"])
def drafts(request, monkeypatch):
    if request.param == "named":
        monkeypatch.setattr(atomic, "_nameless_file", lambda folder, mode: None)


def test_a_cancelled_save_leaves_the_earlier_file(path, drafts, cancelling_halfway, cancel):
    with pytest.raises(Cancelled):
        save(noise(), path, cancelling_halfway)
    cancel.clear()
    assert_untouched(path)


def test_opening_can_be_cancelled(path, cancelling_halfway):
    with pytest.raises(Cancelled):
        open_project(path, cancelling_halfway)


def test_a_disk_that_is_found_full_at_the_end_leaves_the_earlier_file(path, drafts, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="no space left"):
        save(noise(), path)
    assert_untouched(path)


def save_in_child(path, before, ctx="None"):
    script = f"""
import os, signal, sys
from tests.orebench.test_project import Context, Refusal, atomic, noise, save
{before}
try:
    save(noise(), sys.argv[1], {ctx})
except Refusal as refusal:
    print(ascii(refusal))
"""
    return subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)


@posix
def test_a_write_that_runs_out_of_room_leaves_the_earlier_file(path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))"
    assert "was not saved" in save_in_child(path, limit).stdout
    assert_untouched(path)


KILL = "Context(on_progress=lambda share, _: share > 0.5 and os.kill(os.getpid(), 9))"


def test_a_kill_leaves_the_earlier_file(path):
    assert abs(save_in_child(path, "", KILL).returncode) == 9
    assert outline(open_project(path)) == outline(small_project())
    if (nameless := atomic._nameless_file(path.parent, 0o600)) is not None:
        os.close(nameless)
        assert_untouched(path)


def test_the_next_save_clears_away_the_draft_of_a_killed_one(path):
    save_in_child(path, "atomic._nameless_file = lambda *_: None", KILL)
    assert len(list(path.parent.iterdir())) == 2
    save(small_project(), path)
    assert_untouched(path)


@posix
def test_permissions_and_links_are_kept(path, drafts):
    ordinary, link = path.with_name("ordinary"), path.with_name("link.orebench")
    ordinary.touch()
    assert path.stat().st_mode == ordinary.stat().st_mode
    path.chmod(0o640)
    link.symlink_to(path)
    save(Project(State()), link)
    assert link.is_symlink() and stat.S_IMODE(path.stat().st_mode) == 0o640
    assert open_project(path).state.entries == ()


def test_a_data_file_or_a_folder_is_never_replaced(tmp_path):
    data = tmp_path / "marks.csv"
    data.write_text("x\n1\n")
    places = {data: "not a project", tmp_path: "not a file", tmp_path / "a" / "b": "no folder"}
    for place, cause in places.items():
        with pytest.raises(Refusal, match=cause):
            save(small_project(), place)
    assert data.read_text() == "x\n1\n"


@pytest.mark.parametrize("result", [Result(notes=({1},)), Result(headline={"Rows": 3})])
def test_what_could_not_be_reopened_is_not_saved_and_the_run_is_named(path, result):
    state = small_project().state
    broken = replace(state, runs=(replace(state.runs[0], result=result),))
    with pytest.raises(Refusal, match="the run “Edit attribute” cannot be stored"):
        save(Project(broken), path)
    assert_untouched(path)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_DOCUMENT_BYTES", "MAX_ARRAYS"])
def test_saving_and_opening_have_the_same_limits(path, limit, monkeypatch):
    with monkeypatch.context() as lowered:
        lowered.setattr(contents, limit, 3)
        with pytest.raises(Refusal, match="too large to save"):
            save(small_project(), path)
        lowered.setattr(np, "empty", pytest.fail)
        with pytest.raises(Refusal, match="too large to open"):
            open_project(path)
    assert_untouched(path)


def test_a_size_is_refused_on_the_archives_word_before_unpacking(path):
    with ZipFile(path, "a") as archive:
        archive.getinfo("arrays/0.npy").file_size = 10**12
        archive.writestr("padding", "")
    with pytest.raises(Refusal, match=r"1,000\.0 GB, and the limit is 8 GB"):
        open_project(path)


def npy(descr, shape, content=b""):
    stream = io.BytesIO()
    about = {"descr": descr, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(stream, about)
    return stream.getvalue() + content


@pytest.mark.parametrize(
    "changes",
    [
        {"arrays/0.npy": npy("<f8", (10**12,))},
        {"arrays/0.npy": npy("|O", (3,), bytes(24))},
        {"arrays/0.npy": npy("<f8", (2,), bytes(16))},
        {"arrays/0.npy": None},
        {"project.json": None},
        {"project.json": "[" * 100_000},
        {"project.json": '{"objects": [], "root": 1, "view": {}}'},
        {"orebench.json": '{"format": "orebench-project", "version": "one"}'},
    ],
)
def test_a_member_that_is_wrong_or_absent_is_damage(path, changes):
    repack(path, changes)
    with pytest.raises(Refusal, match="is damaged"):
        open_project(path)


def test_packing_whose_output_is_not_bounded_is_refused(path):
    repack(path, {}, ZIP_BZIP2)
    with pytest.raises(Refusal, match="is damaged"):
        open_project(path)


def test_a_dataset_that_descends_from_itself_is_damage(path):
    edit(path, "project.json", b'"parent":1,', b'"parent":3,')
    with pytest.raises(Refusal, match="is damaged"):
        open_project(path)


@pytest.mark.parametrize(
    ("member", "old", "new", "named"),
    [
        ("orebench.json", b'"version": 2', b'"version": 3', "version 3"),
        ("project.json", b'"baskets"', b'"images"', "images"),
        ("project.json", b'"edit-attribute"', b'"transformer"', "transformer"),
        ("project.json", b'"has_header"', b'"units"', "units"),
        ("project.json", b'"kind":"ordinal"', b'"kind":"cyclic"', "kind=cyclic"),
    ],
)
def test_a_later_releases_project_is_called_newer(path, member, old, new, named):
    edit(path, member, old, new)
    with pytest.raises(Refusal, match=f"from a newer Orebench.*{named}"):
        open_project(path)


def test_a_run_that_predates_a_setting_opens(path):
    state = small_project().state
    earlier = replace(state.runs[0], configured=Configured(EDIT_ATTRIBUTE, {}))
    save(Project(replace(state, runs=(earlier,))), path)
    filled = open_project(path).state.runs[0].configured.params
    assert set(filled) == {parameter.name for parameter in EDIT_ATTRIBUTE.parameters}


def test_other_files_are_told_from_truncated_projects(path):
    whole, other_zip = path.read_bytes(), io.BytesIO()
    with ZipFile(other_zip, "w") as archive:
        archive.writestr("sheet.xml", "")
    cases = [(b"", "empty"), (b"x,y\n", "not an Orebench"), (other_zip.getvalue(), "not an Ore")]
    cases += [(whole[:size], "cut short") for size in range(43, len(whole), 97)]
    for content, cause in cases:
        path.write_bytes(content)
        with pytest.raises(Refusal, match=cause):
            open_project(path)
    with pytest.raises(Refusal, match="no file"):
        open_project(path.with_name("absent.orebench"))
    with pytest.raises(Refusal, match="not a file"):
        open_project(path.parent)


def test_a_changed_byte_is_refused_or_changes_nothing(path):
    whole, expected, rng = path.read_bytes(), outline(small_project()), random.Random(0)
    refused = 0
    for _ in range(600):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        try:
            assert outline(open_project(path)) == expected
        except Refusal:
            refused += 1
    assert refused > 300


def test_an_edited_document_is_refused_or_usable(path):
    document, rng = members(path)["project.json"], random.Random(0)
    oddities = [None, -1, 0, 2, 10**30, 0.5, "", [], [[]], {}, {"object": 1}, {"array": 1}]
    refused = 0
    for _ in range(300):
        holder = edited = json.loads(document)
        key = "objects"
        while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = rng.choice(oddities)
        repack(path, {"project.json": json.dumps(edited)})
        try:
            state = open_project(path).state
        except Refusal:
            refused += 1
            continue
        for entry in Workspace(state).state.lineage():
            assert len(entry.data.take(np.arange(len(entry.data)))) == 3
            if isinstance(entry.data, Table):
                assert len(entry.data.to_frame()) == 3
    assert refused > 200
