"""Who said it, and what was pasted in, is not the subject. A code or a brand is."""

import json
from itertools import cycle, product

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from textcluster import TextClusterer
from textcluster.text.cleaning import learn_cleaner
from textcluster.text.samples import make_texts

POSTS = make_texts((40, 40, 40), n_sentences=2, topical=0.6)
OWN = POSTS["text"].tolist()
STAFF = ["Sarah Connolly", "Wei Zhang", "Mark O'Brien", "Amina Bello", "Hope Turner"]
NAME_WORDS = {"sarah", "connolly", "wei", "zhang", "brien", "amina", "bello", "turner"}


def dressed(form, names=STAFF):
    return [form.format(name=name, text=text) for text, name in zip(OWN, cycle(names))]


def cleaned(texts):
    return learn_cleaner(texts).clean(texts).texts


def fit(texts, k="auto"):
    return TextClusterer(k, encoder="bag").fit(texts)


def mixed(texts, share=2):
    """Return the texts with all but one in `share` undressed, so that nothing is boilerplate."""
    return [OWN[row] if row % share else text for row, text in enumerate(texts)]


@pytest.mark.parametrize(
    "form",
    [
        "{name} looked after me. {text}",
        "{text} ({name})",
        "Seen by Dr. {name} - {text}",
        "My adviser was {name}. {text}",
        "{name}: {text}",
    ],
)
@pytest.mark.parametrize("names", [STAFF, [name.split()[0] for name in STAFF]])
def test_who_served_the_writer_is_left_out(form, names):
    assert cleaned(mixed(dressed(form, names))) == OWN


def test_what_is_said_of_a_person_stays():
    assert cleaned(mixed(dressed("{name} was rude. {text}")))[0] == f"… was rude. {OWN[0]}"


@pytest.mark.parametrize(
    "form", ["{name}", "I trust {name}. {text}", "The staff at {name} were helpful. {text}"]
)
def test_public_figures_firms_and_places_stay(form):
    names = ["Joe Biden", "Taylor Swift", "John Lewis", "Alexa", "Charlotte"]
    left = cleaned(dressed(form, names))
    assert all(name in text for text, name in zip(left, cycle(names)))


@pytest.mark.parametrize("names", [[], ["Sarah", "Amina Bello"]])
def test_a_title_or_praise_alone_does_not_make_a_brand_a_person(names):
    brands = ["Dr Pepper was flat", "No Dr. Pepper left", "Alexa was great", "I asked Alexa twice"]
    served = [f"{name} was rude" for name in names]
    texts = [f"Friendly staff: {text}" if row % 5 == 0 else text for row, text in enumerate(OWN)]
    assert cleaned([*brands, *served, *texts])[: 4 + len(names)] == brands + ["… was rude"] * len(
        names
    )


def test_the_doctors_of_a_clinic_need_only_their_titles():
    texts = dressed("Dr {name} ran late for my appointment. {text}", ["Okafor", "Wu", "Brown"])
    assert not any(name in "".join(cleaned(mixed(texts, 4))) for name in ["Okafor", "Wu", "Brown"])


def test_a_firm_stays_among_staff():
    texts = dressed("{name} helped me at John Lewis. {text}")
    assert all("John Lewis" in text and "Sarah" not in text for text in cleaned(mixed(texts))[::2])


def test_no_name_is_shown_or_saved(tmp_path):
    texts = mixed(dressed("{name} was so helpful. {text}"))
    model = fit(texts, 3)
    assert adjusted_rand_score(POSTS["label"], model.labels_) > 0.9
    model.save(tmp_path)
    facts = json.loads((tmp_path / "model.json").read_text("utf-8"))
    del facts["clusters"]["examples"]  # Quotations are as they were written
    assert not any(word in json.dumps(facts).lower().split('"') for word in NAME_WORDS)
    shown = json.dumps([facts["clusters"], facts["encoding"]["cleaner"]]).lower()
    assert not any(word in shown for word in NAME_WORDS - {"wei"})
    loaded = TextClusterer.load(tmp_path)
    assert [loaded.predict([text])[0] for text in texts[::10]] == model.labels_[::10].tolist()


@pytest.mark.parametrize(
    "form",
    [
        "(10:02) {name}: Hi, this is {name}. Calls are recorded.\n(10:03) Customer: um ok. {text}",
        "Agent: Welcome to Acme, my name is {name}. Caller: {text} Agent: One moment, please.",
        "{name}: Guten Tag, was kann ich tun?\nKunde: {text}\n{name}: Einen Augenblick.",
        "{name}: Hello!\nJo Bloggs: {text}\n{name}: Bear with me.\nJo Bloggs: Sure, thanks",
    ],
)
def test_a_transcript_is_read_as_its_question(form):
    assert cleaned(dressed(form)) == OWN


def test_what_many_customers_say_is_no_script():
    chats = mixed(dressed("Agent: Hello.\nCustomer: My card is lost. {text}"))
    assert all(text.startswith("My card is lost.") for text in cleaned(chats)[::2])


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        ("java.io.IOException: full\n\tat a.B.run(B.java:7)\n\t... 3 more", "IOException: full"),
        (
            "TypeError: no row\n    at draw (/app/ui.js:3:14)\n    at /app/a.js:9:1",
            "TypeError: no row",
        ),
        ("Boom\n   at Shop.Cart.Add(Int32 id) in C:\\Cart.cs:line 12", "Boom"),
        ('  File "a.py", line 2, in f\n    g()\nKeyError: 1', "KeyError: 1"),
        ("10:00:01 INFO [main] Started\n10:00:02 ERROR [main] Disk full", "Disk full"),
    ],
)
def test_of_machine_output_the_message_stays(pasted, message):
    texts = mixed([f"{text}\n{pasted}" for text in OWN])
    assert cleaned(texts) == mixed([f"{text}\n{message}" for text in OWN])


@pytest.mark.parametrize(
    "codes", [["403", "430", "E07", "E70"], ["ORA-00942", "ORA-00924", "0x8007000E", "1603001"]]
)
def test_texts_that_differ_by_a_code_are_told_apart(codes, tmp_path):
    forms = ["I get error {}", "It stops with error code {}", "Error {} is back"]
    ends = ["", " again", " on my laptop", " since Monday", ", please help"]
    rows = [(form.format(code) + end, code) for code, form, end in product(codes, forms, ends)]
    texts, expected = zip(*rows, strict=True)
    model = fit(texts, len(codes))
    assert adjusted_rand_score(expected, model.labels_) == 1
    model.save(tmp_path)
    new = TextClusterer.load(tmp_path).predict([f"Now error {code} on my laptop" for code in codes])
    assert new.tolist() == model.labels_[::15].tolist()


def test_amounts_are_no_codes():
    waits = [f"{text} I waited {n} minutes." for text, n in zip(OWN, cycle([15, 20, 45]))]
    assert learn_cleaner(waits).codes == ()


def test_misspelt_brands_are_one_cluster_each():
    slips = {
        "Toyota": ["toyota", "Toyta", "Tyoota", "Toyotta"],
        "Hyundai": ["HYUNDAI", "Hyundia", "Hundai", "Hyundei"],
        "Asus": ["asus", "Assus", "Auss"],
        "Asos": ["asos"],
    }
    rows = [(brand, brand) for brand in slips for _ in range(8 if brand == "Asos" else 30)]
    rows += [(slip, brand) for brand, own in slips.items() for slip in own]
    texts, expected = zip(*rows, strict=True)
    model = fit(texts)
    assert adjusted_rand_score(expected, model.labels_) == 1
    assert set(model.describe()["name"]) == set(slips)
    assert np.array_equal(fit(texts * 2).labels_[: len(texts)], model.labels_)


def test_real_words_are_not_respelt():
    texts = [f"{text} I want the form." for text in OWN[:40]] + OWN[40:]
    cleaner = learn_cleaner([*texts, "It wasnt from me", "The fomr is long"])
    assert cleaner.spellings == {"fomr": "form"}
