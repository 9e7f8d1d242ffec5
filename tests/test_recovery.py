"""Runs that are stopped, killed or damaged, and computers that are set up in another way."""

import os
import shutil
import stat
from pathlib import Path
from zipfile import ZipFile

import numba
import pandas as pd
import pytest

from textcluster import TextClusterer, open_texts
from textcluster.cli import main
from textcluster.core.kernels import kernel
from textcluster.io.staging import staged
from textcluster.neural.word_files import read_word_vectors
from textcluster.text.samples import make_texts

POSTS = make_texts((50, 50, 50))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    POSTS.to_csv("posts.csv", index=False)


def fit(more):
    return main(f"fit posts.csv --encoder bag --quiet {more}".split())


def counts(result="result"):
    """Return the number of clusters in the table and in the model, or None where it is absent."""
    table = Path(result, "clustered.csv")
    model = Path(result, "model")
    return (
        pd.read_csv(table)["cluster"].nunique() if table.exists() else None,
        TextClusterer.load(model).n_clusters_ if model.exists() else None,
    )


def test_a_kill_between_any_two_renames(monkeypatch):
    assert fit("--clusters 2 --out work/result") == 0
    real = os.replace
    moments = []

    def watched(source, target):  # A copy of the folder is what a kill here would leave
        real(source, target)
        if Path("work/result") in (Path(source).parent, Path(target).parent):
            moments.append(shutil.copytree("work", f"moment{len(moments)}"))

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", watched)
        assert fit("--clusters 3 --out work/result --force") == 0
    assert len(moments) > 4
    for number, moment in enumerate(moments):
        result = f"{moment}/result"
        table, model = counts(result)
        assert table in (None, model)
        if number % 2:
            assert fit(f"--clusters 4 --resume --out {result}") == 1  # It is another job
        else:
            assert main(f"edit {result} --rename 0=Mine".split()) == 0
        assert counts(result) == (3, 3)


def test_a_file_that_is_open_elsewhere_undoes_the_renames(monkeypatch):
    assert fit("--clusters 2") == 0
    real = os.replace

    def locked(source, target):
        if Path(source) == Path("result/report.html"):
            raise PermissionError(13, "It is in use", source)
        real(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", locked)
        assert fit("--clusters 3 --force") == 1
    assert counts() == (2, 2)
    assert (fit("--clusters 3 --resume"), counts()) == (0, (3, 3))


def stop(more, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(TextClusterer, "save", interrupt)
        assert fit(more) == 130


def test_a_stopped_force_is_resumed(monkeypatch):
    assert fit("--clusters 2") == 0
    stop("--clusters 3 --force", monkeypatch)
    assert (fit("--clusters 3 --resume"), counts()) == (0, (3, 3))
    assert fit("--clusters 2 --resume") == 1  # That leave has ended with its run


@pytest.mark.parametrize("name", ["job.json", "bag.pt", "labels*", "shards/*", "corpus/tokens"])
def test_a_truncated_checkpoint_is_named(name, monkeypatch, capsys):
    stop("--clusters 3 --sample-size 100", monkeypatch)
    file = max(Path("result.partial/checkpoints").glob(name), key=os.path.getsize)
    os.truncate(file, file.stat().st_size // 8 * 4)
    capsys.readouterr()
    assert fit("--clusters 3 --sample-size 100 --resume") == 1
    said = capsys.readouterr().err
    assert "damaged" in said and "--force" in said and "--resume" not in said
    assert str(file.parent) in said


def test_a_run_with_no_seed_is_resumed():
    model = TextClusterer(3, encoder="bag", random_state=None)
    first, second = (
        model.fit(open_texts("posts.csv", "text"), checkpoints="kept").confidence_ for _ in range(2)
    )
    assert first.tolist() == second.tolist()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_a_result_is_private_only_until_it_is_whole():
    Path("plain").touch()
    with staged(Path(), ["a"]) as stage:
        assert stat.S_IMODE(stage.stat().st_mode) == 0o700
        (stage / "a").touch()
    assert os.stat("a").st_mode == os.stat("plain").st_mode


def test_numba_with_nowhere_to_write(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert kernel(lambda x: x + 1)(2) == 3


def test_an_archive_with_several_members():
    with ZipFile("glove.zip", "w") as archive:
        archive.writestr("README.txt", "Vectors")
        archive.writestr("small.txt", "cat 1 2\n")
    assert read_word_vectors("glove.zip", {"cat": 0}).tolist() == [[1, 2]]
    with ZipFile("glove.zip", "a") as archive:
        archive.writestr("large.txt", "cat 1 2 3\n")
    with pytest.raises(ValueError, match=r"'small\.txt', 'large\.txt'"):
        read_word_vectors("glove.zip", {"cat": 0})
    assert read_word_vectors("glove.zip/large.txt", {"cat": 0}).tolist() == [[1, 2, 3]]
