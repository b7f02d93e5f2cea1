"""Whatever state the cache is in, it changes nothing but the time."""

import json
import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from schema_samples import QUEUE, STRING, catalog, crd, save, spec_of, user_of, version
from workspace import write

from kro_logic.base import workers
from kro_logic.catalog import cache, unparsed
from kro_logic.catalog.unparsed import UnparsedCrd
from kro_logic.schema.bundled import object_meta
from kro_logic.schema.kinds import published

CRD = crd(version(), version("v2", name2=STRING))


@pytest.fixture(autouse=True)
def folder(in_repository, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    save({"crd.yaml": CRD})
    return tmp_path / "cache" / "kro-logic" / "schemas"


@pytest.fixture
def conversions(monkeypatch):
    converted, convert = [], UnparsedCrd._convert

    def counting(self, source, key, kubernetes_version):
        converted.append(key)
        return convert(self, source, key, kubernetes_version)

    monkeypatch.setattr(UnparsedCrd, "_convert", counting)
    return converted


def queue(file="crd.yaml", key=QUEUE, **options):
    return catalog(file, **options).lookup(*key, "app.yaml")


def test_entry_is_keyed_by_content(conversions):
    save({"moved.yaml": CRD})
    assert queue() == queue() == queue("moved.yaml") == published(CRD)[0]
    assert len(conversions) == 1

    before = os.stat("crd.yaml")
    Path("crd.yaml").write_text(Path("crd.yaml").read_text().replace("size", "rate"))
    os.utime("crd.yaml", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert list(spec_of(queue())) == ["rate"]


def test_unchanged_file_is_not_searched_for_crds_again(monkeypatch):
    expected = queue()
    monkeypatch.setattr(unparsed, "_places", None)
    assert queue() == expected


def test_cached_schema_is_shared_and_takes_the_runs_metadata(conversions):
    assert queue().schema is queue().schema
    older = queue(kubernetes_version="1.31")
    assert older.schema["properties"]["metadata"] is object_meta("1.31")
    assert len(conversions) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"integer", b"boolean"),
        lambda content: b"\xff\0" * 50,
    ],
)
def test_corrupt_entry_is_replaced(folder, conversions, damage):
    expected = queue()
    [entry] = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert queue() == queue() == expected
    assert len(conversions) == 2


def test_entry_under_another_name_is_not_believed(folder):
    expected = queue()
    [first] = folder.iterdir()
    queue(key=("example.com/v2", "Queue"))
    [second] = set(folder.iterdir()) - {first}
    first.write_bytes(second.read_bytes())
    assert queue() == expected


def test_entries_are_private(folder):
    folder.mkdir(parents=True)
    folder.parent.chmod(0o777)
    queue()
    files = [folder.parent, *folder.parent.rglob("*")]
    assert [each.stat().st_mode & 0o77 for each in files] == [0] * 6


def forged_copy(folder, monkeypatch):
    """A whole cache, with its key, in which someone has signed another schema."""
    queue()
    entry = unparsed._entry(unparsed._digest(Path("crd.yaml").read_bytes()), QUEUE)
    entry.write(entry.read().replace(b"size", b"lies"))
    assert list(spec_of(queue())) == ["lies"]
    shutil.copytree(folder.parent.parent, "restored")
    monkeypatch.setenv("XDG_CACHE_HOME", os.path.abspath("restored"))


def test_copy_of_a_cache_is_not_believed(folder, monkeypatch):
    forged_copy(folder, monkeypatch)
    assert list(spec_of(queue())) == ["size"]


@pytest.mark.parametrize(("key", "fields"), [("theirs", ["lies"]), ("ours", ["size"])])
def test_copy_is_believed_by_those_who_share_its_key(folder, monkeypatch, key, fields):
    monkeypatch.setenv(cache.KEY_VARIABLE, "theirs")
    forged_copy(folder, monkeypatch)
    monkeypatch.setenv(cache.KEY_VARIABLE, key)
    assert list(spec_of(queue())) == fields


@pytest.mark.parametrize("damage", [lambda key: key.chmod(0o644), lambda key: key.write_text("")])
def test_exposed_or_damaged_key_is_replaced(folder, conversions, damage):
    queue()
    key = folder.parent / "key"
    old = key.read_bytes()
    damage(key)
    cache._secret_of.cache_clear()
    assert queue() == queue()
    assert len(conversions) == 2
    assert len(key.read_bytes()) == len(old) and key.read_bytes() != old


def test_pipe_in_place_of_an_entry_is_not_waited_for(folder):
    expected = queue()
    [entry] = folder.iterdir()
    entry.unlink()
    os.mkfifo(entry)
    assert queue() == expected


def test_what_was_used_longest_ago_is_dropped_and_nothing_else(folder, monkeypatch):
    entries = [cache.Entry("schemas", bytes([number])) for number in range(4)]
    for age, entry in enumerate(entries):
        entry.write(b"x" * 1000)
        os.utime(entry._path, (100 - age, 100 - age))
    (folder / "notes.txt").touch()
    entries[3].read()
    cache.trim("schemas", 3)
    assert [os.path.exists(each._path) for each in entries] == [True, True, False, True]
    monkeypatch.setattr("kro_logic.base.limits.CACHED_BYTES", 2500)
    cache.trim("schemas", 3)
    assert [os.path.exists(each._path) for each in entries] == [True, False, False, True]
    assert (folder / "notes.txt").exists()


def test_link_in_place_of_a_shelf_leads_nowhere(folder):
    blob = Path("blobs", "0" * 64)
    write({blob: "precious"})
    folder.parent.mkdir(parents=True)
    folder.symlink_to(blob.parent.resolve())
    assert queue() == published(CRD)[0]
    cache.trim("schemas", 0)
    assert list(blob.parent.iterdir()) == [blob]


def test_user_without_a_home_leaves_nothing_in_the_working_folder(monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setattr(os.path, "expanduser", lambda path: path)
    assert queue() == published(CRD)[0]
    assert not Path("~").exists()


class Trap:
    def __reduce__(self):
        return os.mkdir, ("ran",)


def test_entry_is_json_and_loading_runs_no_code(folder):
    expected = queue()
    [entry] = folder.iterdir()
    checksum, body = entry.read_bytes().split(b"\n", 1)
    assert json.loads(body.splitlines()[0])["plural"] == "queues"
    for content in (pickle.dumps(Trap()), checksum + b"\n" + pickle.dumps(Trap())):
        entry.write_bytes(content)
        assert queue() == expected
    assert not Path("ran").exists()


def test_cache_that_cannot_be_written(folder):
    # Permissions would not stop root, so a file stands where the folder should be.
    folder.parent.mkdir(parents=True)
    folder.touch()
    assert queue() == queue() == published(CRD)[0]


def test_entry_that_cannot_be_replaced_leaves_no_litter(folder):
    expected = queue()
    [entry] = folder.iterdir()
    entry.unlink()
    entry.mkdir()
    assert queue() == expected
    assert list(folder.iterdir()) == [entry]


def test_concurrent_writers_and_cleaners(folder):
    def run(_):
        found = queue()
        for entry in folder.glob("?" * 64):
            entry.unlink(missing_ok=True)
        return found

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(run, range(80))) == [published(CRD)[0]] * 80
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("can_fork", [True, False])
def test_workers_convert_even_if_they_cannot_store(folder, conversions, monkeypatch, can_fork):
    monkeypatch.setattr(unparsed, "BYTES_A_PROCESS", 1)
    monkeypatch.setattr(workers, "can_fork", lambda: can_fork)
    folder.parent.mkdir(parents=True)
    folder.touch()
    expected = published(CRD)
    save({"app.yaml": user_of(*(kind[:2] for kind in expected))})
    known = catalog("crd.yaml", paths=["app.yaml"], jobs=2)
    assert [known.lookup(*kind[:2], "app.yaml") for kind in expected] == expected
    assert conversions == []
    catalog("crd.yaml", paths=["app.yaml"], jobs=1)
    assert len(conversions) == 2


def test_error_in_a_worker_is_reported_as_without_one(monkeypatch):
    monkeypatch.setattr(unparsed, "BYTES_A_PROCESS", 1)
    Path("crd.yaml").write_text(Path("crd.yaml").read_text().replace("size:", "size: a: b"))
    save({"app.yaml": user_of(QUEUE, ("example.com/v2", "Queue"))})
    apart, alone = (catalog("crd.yaml", paths=["app.yaml"], jobs=jobs) for jobs in (2, 1))
    assert apart.findings == alone.findings != []


def test_relative_cache_home_is_ignored(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    queue()
    assert len(list(tmp_path.glob("home/.cache/kro-logic/schemas/*"))) == 1
    assert not Path("relative").exists()
