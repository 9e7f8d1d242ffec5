"""The loaders download the publishers' own files from a server on loopback."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pooch
import pytest

from textcluster.neural import word_files
from textcluster.text import datasets
from textcluster.text.datasets import DataUnavailableError, load_corpus, load_psych_embeddings


@pytest.fixture
def origin(data_folder, tmp_path, monkeypatch):
    """Serve the original files under their own paths, and return the served folder."""
    served = tmp_path / "served"
    for name, (path, _) in datasets._FILES.items():
        (served / path).parent.mkdir(parents=True, exist_ok=True)
        (served / path).write_bytes((data_folder / "upstream" / name).read_bytes())
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for host in ("_GITHUB", "_IMDB"):
            monkeypatch.setattr(datasets, host, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
        monkeypatch.delenv("TEXTCLUSTER_DATA")
        yield served
        server.shutdown()


def downloaded(name):
    """Load `name`; here a failure must fail the test, not skip it."""
    try:
        return load_corpus(name)
    except DataUnavailableError as error:
        pytest.fail(str(error))


def rows(table):
    return sorted(table[sorted(table.columns)].itertuples(index=False))


@pytest.mark.parametrize(
    "name", ["reuters8", "stackoverflow", "banking77", "snippets", "thucnews", "wikitext"]
)
def test_a_download_equals_the_ready_table(name, origin, data_folder):
    assert rows(downloaded(name)) == rows(pd.read_parquet(data_folder / f"{name}.parquet"))


def test_a_download_is_cached(origin):
    first = downloaded("snippets")
    (origin / datasets._FILES["snippets.tsv"][0]).unlink()
    assert downloaded("snippets").equals(first)


def test_a_changed_file_is_refused(origin):
    (origin / datasets._FILES["snippets.tsv"][0]).write_text("1\tsomething else\n")
    with pytest.raises(DataUnavailableError, match="SHA256"):
        load_corpus("snippets")


def test_a_missing_file_names_the_way_out(origin):
    with pytest.raises(DataUnavailableError, match="TEXTCLUSTER_DATA"):
        load_corpus("imdb_train")


def test_imdb_is_checked_by_its_reviews(origin, data_folder):
    ready = pd.read_parquet(data_folder / "imdb_test.parquet")
    published = ready.assign(label=(ready["label"] == "pos").astype(int))
    published[1:].to_parquet(origin / "test-00000-of-00001.parquet")
    with pytest.raises(DataUnavailableError, match="SHA256"):
        load_corpus("imdb_test")
    published[::-1].to_parquet(origin / "test-00000-of-00001.parquet")
    assert rows(downloaded("imdb_test")) == rows(ready)


def test_a_broken_download_is_not_kept(origin, monkeypatch):
    (origin / "test-00000-of-00001.parquet").write_text("<html>Please sign in</html>")
    (origin / "glove.zip").write_text("<html>Please sign in</html>")
    monkeypatch.setattr(word_files, "_GLOVE_URL", f"{datasets._IMDB}/glove.zip")
    for load in [
        partial(load_corpus, "imdb_test"),
        partial(word_files.read_word_vectors, word_files.GLOVE, {"cat": 0}),
    ]:
        with pytest.raises(DataUnavailableError, match="cut short"):
            load()
    assert list((origin.parent / "cache").iterdir()) == []


def test_the_word_vectors_equal_the_reference(origin, data_folder):
    expected = np.load(data_folder.parent / "kxi" / "psych_embeds.npz")
    vectors = load_psych_embeddings()
    assert vectors.index.tolist() == expected["words"].tolist()
    np.testing.assert_array_equal(vectors, expected["X"])


def test_a_post_keeps_only_its_subject_and_body(monkeypatch):
    post = "From: a@example.org\nSubject: Re: Orbits\nLines: 2\n\nUp\n\nand away\n"
    posts = SimpleNamespace(data=[post], target=[1], target_names=["sci.med", "sci.space"])
    monkeypatch.delenv("TEXTCLUSTER_DATA", raising=False)
    monkeypatch.setattr(datasets, "fetch_20newsgroups", lambda **options: posts)
    assert downloaded("newsgroups").to_numpy().tolist() == [
        ["Re: Orbits\n\nUp\n\nand away", "sci.space", split] for split in ("train", "test")
    ]
