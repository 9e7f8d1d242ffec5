"""Themes, non-answers and nuisances: what real feedback brings, through the public interface."""

import json

import lxml.html
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from benchmarks import field
from benchmarks.nuisances import SPOILERS, TRANSLATIONS, emoji_case
from textcluster import TextClusterer, evaluate
from textcluster.cli import main
from textcluster.core.evaluation import coding_f1
from textcluster.embed.models import ENGLISH, LABSE, MULTILINGUAL
from textcluster.model import train_encoder
from textcluster.text.masking import masked
from textcluster.text.samples import make_texts
from textcluster.text.streaming import TextSource

POSTS = make_texts((70, 60, 50, 40, 30, 20), n_sentences=2, topical=0.5)
ANSWERS = POSTS["text"].tolist()
SILENT = ["Nothing", "n/a", "-", "No.", "Keine Angabe", *["Please type your answer here"] * 3] * 10
ROWS = [*ANSWERS, *SILENT, None]
IS_SILENT = np.isin(ROWS[:-1], SILENT).tolist() + [False]  # noqa: RUF005


def bag(k="auto", **settings):
    return TextClusterer(k, encoder="bag", **settings)


def silent_rows(model):
    table = model.describe()
    return np.isin(model.labels_, table["cluster"][table["non_answer"]]).tolist()


def check_themes(model):
    clusters = model.describe()
    themes = model.describe(themes=True)
    by_cluster = {-1: -1, **clusters.set_index("cluster")["theme"]}
    assert model.themes_.tolist() == [by_cluster[label] for label in model.labels_]
    assert themes["size"].tolist() == [(model.themes_ == t).sum() for t in themes["theme"]]
    assert sorted(themes["clusters"].sum()) == model.clusters_.tolist()
    assert themes["name"].is_unique and all(themes["name"])


def test_themes_nest_through_edits_and_saving(tmp_path):
    model = bag(14).fit(ROWS)
    themes = model.describe(themes=True)
    assert 5 <= len(themes) < 13 and themes["size"].is_monotonic_decreasing
    assert evaluate(POSTS["label"], model.themes_[: len(ANSWERS)])["accuracy"] > 0.95
    before = model.themes_
    model.split(2).merge(themes["clusters"][themes["clusters"].map(len).idxmax()][:2])
    assert model.themes_.tolist() == before.tolist()
    model.merge(model.clusters_[[2, -2]]).save(tmp_path)
    loaded = TextClusterer.load(tmp_path)
    for each in (model, loaded):
        check_themes(each)
    assigned = loaded.assign(ROWS, novelty=True, themes=True)
    assert list(assigned)[-3:] == ["novelty", "theme", "theme_name"]
    assert assigned["theme"].tolist() == model.themes_.tolist()
    counts = loaded.trends(by=["all"] * len(ROWS), themes=True)
    assert counts["count"].tolist() == model.describe(themes=True)["size"].tolist()
    check_themes(model.recut(9))


def test_non_answers_shape_nothing_when_k_is_found():
    model = bag("auto").fit(ROWS)
    assert silent_rows(model) == IS_SILENT and model.n_clusters_ == 8
    assert evaluate(bag(6).fit(ANSWERS).labels_, model.labels_[: len(ANSWERS)])["ari"] == 1


def test_non_answers_shape_nothing():
    model = bag(7).fit(ROWS)
    alone = bag(6).fit(ANSWERS)
    assert silent_rows(model) == IS_SILENT and model.n_clusters_ == 7
    assert model.describe()["name"][1:].tolist() == alone.describe()["name"].tolist()
    assert (model.labels_[: len(ANSWERS)] - 1).tolist() == alone.labels_.tolist()
    assert model.describe(themes=True).query("non_answer")["clusters"].tolist() == [[0]]
    shares = model.trends(by=["all"] * len(ROWS))["share"]
    np.testing.assert_allclose(shares, [np.nan, *np.bincount(alone.labels_) / len(ANSWERS)])
    assert model.predict(["Nothing at all!", "garlic", "no garlic"]).tolist() == [0, 1, 1]
    assert model.hierarchy()["clusters"].map(lambda ids: 0 in ids).tolist() == [False] * 5 + [True]


@pytest.mark.parametrize(
    "fit",
    [
        lambda: bag(3).fit(ROWS).recut(1).recut(7),
        lambda: bag(7, seeds={"Sky": ["comet"]}).fit(ROWS),
        lambda: bag(7, seeds={"Blank": ["nothing", "n/a"]}).fit(ROWS),
        lambda: bag(7).fit(ROWS, start_from=bag(7).fit(ROWS).rename({0: "Blank"})),
        lambda: bag(7).fit(ROWS, start_from=bag(6).fit(ANSWERS)),
        lambda: TextClusterer(7, encoder="cnn").fit(ROWS),
    ],
)
def test_non_answers_stay_apart_in_every_kind_of_fit(fit):
    model = fit()
    assert silent_rows(model) == IS_SILENT and model.n_clusters_ == 7
    assert model.predict(ROWS).tolist() == model.labels_.tolist()
    check_themes(model)


def test_a_continued_model_keeps_its_cluster_of_non_answers():
    old = bag(7).fit(ROWS).rename({0: "Blank"})
    new = bag().fit(ANSWERS, start_from=old)
    assert new.describe().iloc[0][["name", "size", "non_answer"]].tolist() == ["Blank", 0, True]
    assert new.predict(["nothing"]).tolist() == [0]


def test_a_large_source_is_cleaned_too():
    posts = make_texts((900, 600, 300), n_sentences=2)
    rng = np.random.default_rng(0)
    rows = [SPOILERS["disclaimer"](text, rng) for text in posts["text"]] + ["n/a"] * 500
    model = bag(4).fit(TextSource(lambda: [rows], sample_size=400))
    assert evaluate([*posts["label"], *["none"] * 500], model.labels_)["accuracy"] > 0.98
    assert silent_rows(model) == [False] * 1800 + [True] * 500


@pytest.mark.parametrize("name", SPOILERS)
def test_a_nuisance_does_not_move_the_clusters(name, tmp_path):
    rng = np.random.default_rng(0)
    spoilt = [SPOILERS[name](text, rng) for text in ANSWERS]
    model = bag(6).fit(spoilt)
    clean = bag(6).fit(ANSWERS)
    assert evaluate(clean.labels_, model.labels_)["accuracy"] > 0.97
    assert set(" ".join(model.describe()["name"]).replace("&", "").lower().split()) <= set(
        " ".join(ANSWERS).lower().replace(".", "").split()
    )
    assert set(model.describe()["examples"].sum()) <= set(map(masked, spoilt))
    model.save(tmp_path)
    loaded = TextClusterer.load(tmp_path)
    assert [loaded.predict([text])[0] for text in spoilt] == model.labels_.tolist()
    assert clone(model).fit_predict(spoilt[::-1]).tolist() == model.labels_[::-1].tolist()


def test_cleaning_can_be_turned_off():
    rng = np.random.default_rng(0)
    model = bag(6, clean=False).fit([SPOILERS["disclaimer"](t, rng) for t in ANSWERS] + SILENT)
    assert evaluate(POSTS["label"], model.labels_[: len(ANSWERS)])["accuracy"] < 0.9
    assert not any(silent_rows(model)) and "left out" not in model.explanation_


def test_the_report_lists_passages_and_counts_only_answers(tmp_path):
    footer = "Written with <marquee>care</marquee> by the one and only help desk"
    model = bag(7).fit([f"{text}\n{footer}" for text in ANSWERS] + SILENT)
    page = lxml.html.parse(model.report(tmp_path / "report.html")).getroot()
    assert footer in model.explanation_
    assert page.xpath("//*[@id='passages']//li/text()") == [footer]
    assert model.summary().set_index("cluster")["share"][1] == 70 / len(ANSWERS)


def test_ignore_takes_out_the_source(tmp_path):
    subjects = make_texts((90, 90, 90), n_sentences=2, topical=0.5).sample(frac=1, random_state=0)
    jargon = make_texts((0, 0, 0, 90, 90, 90), n_sentences=4, topical=0.8)
    source = jargon["label"].to_numpy()
    rng = np.random.default_rng(0)
    pairs = zip(subjects["text"], jargon["text"], strict=True)
    texts = [" ".join(rng.permutation(f"{one} {other}".split())) for one, other in pairs]
    assert evaluate(source, TextClusterer(3).fit_predict(texts))["ami"] > 0.5
    model = TextClusterer(3).fit(texts, ignore=source)
    assert evaluate(source, model.labels_)["ami"] < 0.03
    assert evaluate(subjects["label"], model.labels_)["accuracy"] > 0.95
    model.save(tmp_path)
    assert TextClusterer.load(tmp_path).predict(texts).tolist() == model.labels_.tolist()
    backwards = clone(model).fit_predict(texts[::-1], ignore=pd.DataFrame({"s": source[::-1]}))
    assert backwards.tolist() == model.labels_[::-1].tolist()
    with pytest.raises(ValueError, match="cnn encoder cannot ignore"):
        TextClusterer(2, encoder="cnn").fit(texts, ignore=source)


@pytest.mark.parametrize(
    "words",
    [b"oven\nFlour\n", "oven, flour".encode("utf-16"), b'\xef\xbb\xbf"oven"\r\n\r\nflour '],
)
def test_the_command_line(words, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_bytes(words)
    table = pd.DataFrame({"text": ROWS, "theme": np.arange(len(ROWS)) % 2})
    table.to_csv("survey.csv", index=False)
    options = "--encoder bag --clusters 13 --ignore theme --stop-words words.txt --json"
    assert main(["fit", "survey.csv", *options.split()]) == 0
    summary = json.loads(capsys.readouterr().out)
    model = TextClusterer.load("result/model")
    keywords = " ".join(model.describe()["keywords"].sum()).lower().split()
    assert "garlic" in keywords and not {"oven", "flour"} & set(keywords)
    written = pd.read_csv("result/clustered.csv")
    assert list(written)[2:] == ["cluster", "cluster_name", "confidence", "theme_2", "theme_name_2"]
    assert written["theme_2"].tolist() == model.themes_.tolist()
    sizes = {theme["name"]: theme["size"] for theme in summary["themes"]}
    assert written["theme_name_2"].value_counts().to_dict() == sizes


def test_signs_are_part_of_a_name():
    names = ["C#", "C++"] * 60
    texts = [f"{name} bug {row}: my {name} code fails" for row, name in enumerate(names)]
    model = bag(2).fit(texts)
    assert evaluate(np.arange(120) % 2, model.labels_)["accuracy"] == 1
    named = model.describe()["name"][model.labels_[:2]]
    assert all(sign in name.split() for sign, name in zip(names, named, strict=False))


def test_emoji_alone_group_by_meaning():
    case = emoji_case(np.random.default_rng(0))
    assert evaluate(case.truth, TextClusterer(4).fit_predict(case.spoilt))["accuracy"] > 0.97


def test_an_unknown_language_warns_and_is_not_confident(monkeypatch, tmp_path):
    def load(name, device):
        if name == LABSE:
            raise OSError("No network")
        return real(name, device)

    real = train_encoder.load_pretrained
    form, nouns = TRANSLATIONS["Kannada"]
    monkeypatch.setattr(train_encoder, "load_pretrained", load)
    texts = list(map(form.format, nouns.split()))
    with pytest.warns(UserWarning, match=rf"not taught .*\(kn\).*{LABSE}"):
        model = TextClusterer(3).fit(texts)
    assert MULTILINGUAL in model.explanation_ and model.confidence_.max() < 0.5
    model.save(tmp_path)
    assert TextClusterer.load(tmp_path).predict_proba(texts).max() < 0.5
    assert TextClusterer(3, encoder=ENGLISH).fit(ANSWERS).predict_proba(texts).max() < 0.5


def test_mixed_languages_group_by_subject():
    requests = field.read("requests_mixed")
    model = TextClusterer(16).fit(requests["text"])  # The number of intents
    assert coding_f1(requests["codes"], model.labels_) > 0.72
    assert evaluate(requests["language"], model.labels_)["ami"] < 0.05


def test_a_continuum_gets_a_useful_cut(tmp_path):
    tweets = field.read("airline_tweets")[:600]
    model = TextClusterer().fit(tweets["text"])
    assert "continuum" in model.explanation_ and 14 <= model.n_clusters_ <= 20
    assert coding_f1(tweets["codes"], model.labels_) > 0.55
    sure = model.confidence_ > np.median(model.confidence_)
    halves = [coding_f1(tweets["codes"][half], model.labels_[half]) for half in (sure, ~sure)]
    assert halves[0] > halves[1] + 0.1
    model.save(tmp_path)
    loaded = TextClusterer.load(tmp_path)
    assert [loaded.predict([text])[0] for text in tweets["text"][:9]] == [*model.labels_[:9]]


def test_a_complaint_about_silence_is_an_answer():
    complaints = ["Nobody answers the phone", "My claim is still under review"] * 20
    complaints += ["No response to my case", "I cannot add a user", "I did not do it"]
    model = bag().fit([*complaints, *ROWS])
    assert silent_rows(model) == [False] * len(complaints) + IS_SILENT


@pytest.mark.parametrize("form", ["{said} {own}", "{own}\n\n{said}"])
@pytest.mark.parametrize(
    ("said", "word"),
    [
        ("Error 503: the login server is unavailable, please try again later.", "login"),
        ("Dear Minister,\nI oppose the closure of our town's only library.\nYours,", "library"),
        ("Too expensive.", "expensive"),
    ],
)
def test_what_many_say_is_a_subject(said, word, form):
    rng = np.random.default_rng(0)
    filler = "please help again today still why now so this is it and me".split()
    quoting = [form.format(said=said, own=" ".join(rng.choice(filler, 3))) for _ in range(30)]
    model = bag(7).fit([*quoting, *ANSWERS])
    assert (model.labels_ == model.labels_[0]).tolist() == [True] * 30 + [False] * len(ANSWERS)
    assert word in " ".join(model.describe()["keywords"][model.labels_[0]]).lower()
