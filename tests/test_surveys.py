"""A few hundred answers to one question are grouped by the points that they make."""

import numpy as np
import pandas as pd

from benchmarks import field
from benchmarks.surveys import run, surveys
from textcluster import TextClusterer


def test_real_surveys_beat_kmeans():
    tables = list(surveys().values())
    runs = pd.DataFrame(run(table, "balanced", 0) for table in tables[:3])
    assert runs["clusters"].between(6, 25).all()
    assert (runs["f1"] - runs["kmeans_f1"]).mean() > 0.06


def arguments():
    table = field.read("arguments")
    return table["text"][table["question"] == table["question"][0]].tolist()


def test_a_survey_is_labelled_alike_in_any_company(tmp_path):
    texts = arguments()
    model = TextClusterer(10).fit(texts)
    assert model.state_.rule.encoding.aspects.shared  # With k given too
    model.save(tmp_path)
    loaded = TextClusterer.load(tmp_path)
    assert loaded.predict(texts[::-1]).tolist() == model.labels_[::-1].tolist()
    assert [loaded.predict([text])[0] for text in texts[:5]] == model.labels_[:5].tolist()


def test_a_point_that_is_only_ever_an_aside_gets_a_cluster():
    asides = ["parking is dear", "the car park is full", "there is nowhere to park"]
    texts = arguments()
    rows = np.arange(0, len(texts), 5)
    for row in rows:
        texts[row] = f"{texts[row].rstrip('.')}, and {asides[row % 3]}"
    model = TextClusterer().fit(texts)
    tags = model.tags()
    tagged = set(tags["row"][tags["cluster"].isin(model.predict(asides))])
    assert len(tagged & set(rows)) > 0.9 * len(tagged | set(rows))


def test_each_item_of_a_list_is_tagged():
    rng = np.random.default_rng(0)
    things = ["noise", "heating", "rent", "neighbours", "lift", "rubbish", "repairs"]
    lists = [rng.choice(things, rng.integers(1, 4), replace=False).tolist() for _ in range(300)]
    rare = ["bins", "damp", "post", "keys", "pets", "stairs", "windows", "bikes", "water"]
    written = [own + rare[row : row + 1] for row, own in enumerate(lists)]
    model = TextClusterer().fit([rng.choice([", ", "; ", " and "]).join(own) for own in written])
    thing_of = dict(zip(model.predict(things), things, strict=True))
    assert len(thing_of) == len(things)
    tagged = model.tags().groupby("row")["cluster"].agg(lambda own: set(map(thing_of.get, own)))
    assert np.mean([found == set(own) for found, own in zip(tagged, lists, strict=True)]) > 0.9


def test_no_answer_nothing_and_dont_know_are_three_clusters(tmp_path):
    kinds = {
        "No answer": ["-", "n/a", "Did not answer"],
        "Nothing": ["Nothing", "None", "nothing really"],
        "Don't know": ["No idea", "No clue", "I don't know"],
    }
    answers = [f"The {a} was {b}" for a in ("food", "ward", "nurse") for b in ("cold", "late")]
    texts = answers + [text for own in kinds.values() for text in own] * 2
    TextClusterer(encoder="bag").fit(texts).save(tmp_path)
    model = TextClusterer.load(tmp_path)
    table = model.describe().set_index("cluster")
    assert table["size"][table["non_answer"]].tolist() == [6, 6, 6]
    for kind, own in kinds.items():
        assert set(table["name"][model.predict(own)]) == {kind}
    assert model.describe(themes=True)["name"][0] == "Non-answers"
