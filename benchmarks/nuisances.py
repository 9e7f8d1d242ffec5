"""Add what is not the subject to clean texts, and write benchmarks/results/nuisances.jsonl.

Each case is fitted clean, spoilt, and spoilt with the remedy turned off; k is given. It needs the
files of `benchmarks.field`, and LaBSE. `python -m benchmarks.nuisances` takes about 15 minutes.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks.field import SEEDS, read
from textcluster import TextClusterer, evaluate, load_corpus
from textcluster.embed.models import MULTILINGUAL

RESULTS = Path(__file__).parent / "results" / "nuisances.jsonl"

SIGNATURES = [
    "Kind regards,\nAnn Berg\nCustomer Success Manager | Northwind Traders\nTel. +44 20 7946 0101",
    "Cheers,\nRaj\n--\nRaj Patel, Field Sales, Contoso Limited, 12 Harbour Road, Bristol",
    "Sent from my phone",
    "Best, Dr. Maria Rossi, Department of Marine Biology, University of the Coast",
    "Thanks!\nLee\nFabrikam Garden Supplies - we make things grow\nwww.example.org",
]
DISCLAIMER = (
    "This message is confidential and may be legally privileged. If you are not the intended "
    "recipient, please tell the sender and delete it. Any use or disclosure is prohibited."
)
REPLIES = [
    "> Thank you for contacting us. Your ticket {} has been\n> received, and we will answer soon.",
    "> I am out of the office until day {} with no access to my\n> mail. Please call reception.",
]
GREETINGS = ["Hi,", "Dear Sir or Madam,", "Good morning team!", "To whom it may concern,"]
FORM = "Order number: {}\nPreferred contact: e-mail\nPlease describe your problem: {}\nUrgent: no"
PAGE = '<div class="body" style="font-family: Arial"><p><span>{}&nbsp;</span></p><br/></div>'

Spoil = Callable[[str, Generator], str]
SPOILERS: dict[str, Spoil] = {
    "signatures": lambda text, rng: f"{text}\n\n{rng.choice(SIGNATURES)}",
    "disclaimer": lambda text, rng: f"{text}\n\n{DISCLAIMER}" if rng.random() < 0.4 else text,
    "quoted replies": lambda text, rng: (
        f"{text}\n\nOn {rng.integers(1, 29)} May, Support wrote:\n"
        + rng.choice(REPLIES).format(rng.integers(30))
    ),
    "greetings": lambda text, rng: f"{rng.choice(GREETINGS)} {text}",
    "form": lambda text, rng: FORM.format(rng.integers(9999), text) if rng.random() < 0.5 else text,
    "markup": lambda text, rng: PAGE.format(text) if rng.random() < 0.4 else text,
    "links and handles": lambda text, rng: (
        f"RT @{rng.choice(['acme_help', 'dailynews', 'bigshop'])}: {text} "
        f"https://example.org/{rng.integers(9999)}"
    ),
}

EMOJI = {  # Each with the word that a person might write in its place
    "food": "🍕 pizza 🍔 burger 🍟 fries 🍩 doughnut 🍣 sushi 🍞 bread 🧀 cheese 🍪 cookie",
    "animals": "🐶 dog 🐱 cat 🐭 mouse 🐰 rabbit 🦊 fox 🐻 bear 🐼 panda 🐯 tiger",
    "sport": "⚽ soccer 🏀 basketball 🏈 football ⚾ baseball 🎾 tennis 🏐 volleyball 🏉 rugby",
    "transport": "🚗 car 🚕 taxi 🚌 bus 🚑 ambulance 🚚 truck 🚜 tractor 🚆 train 🚋 tram",
}

# "Today we talked about ...", and eight foods, animals and vehicles; by a language model
TRANSLATIONS = {
    "English": (
        "Today we talked about the {}.",
        "rice bread milk sugar salt onion potato mango dog cat cow elephant tiger lion horse "
        "monkey bus train car aeroplane boat bicycle ship lorry",
    ),
    "Bengali": (
        "আজ আমরা {} নিয়ে কথা বলেছি।",
        "ভাত রুটি দুধ চিনি লবণ পেঁয়াজ আলু আম কুকুর বিড়াল গরু হাতি বাঘ সিংহ ঘোড়া বানর "
        "বাস ট্রেন গাড়ি বিমান নৌকা সাইকেল জাহাজ ট্রাক",
    ),
    "Swahili": (
        "Leo tulizungumza kuhusu {}.",
        "wali mkate maziwa sukari chumvi kitunguu viazi embe mbwa paka ng'ombe tembo chui simba "
        "farasi tumbili basi treni gari ndege mashua baiskeli meli lori",
    ),
    "Kannada": (
        "ಇಂದು ನಾವು {} ಬಗ್ಗೆ ಮಾತನಾಡಿದೆವು.",
        "ಅಕ್ಕಿ ರೊಟ್ಟಿ ಹಾಲು ಸಕ್ಕರೆ ಉಪ್ಪು ಈರುಳ್ಳಿ ಆಲೂಗಡ್ಡೆ ಮಾವು ನಾಯಿ ಬೆಕ್ಕು ಹಸು ಆನೆ ಹುಲಿ ಸಿಂಹ ಕುದುರೆ ಕೋತಿ "
        "ಬಸ್ ರೈಲು ಕಾರು ವಿಮಾನ ದೋಣಿ ಸೈಕಲ್ ಹಡಗು ಲಾರಿ",
    ),
    "Tamil": (
        "இன்று நாங்கள் {} பற்றி பேசினோம்.",
        "அரிசி ரொட்டி பால் சர்க்கரை உப்பு வெங்காயம் உருளைக்கிழங்கு மாம்பழம் "
        "நாய் பூனை பசு யானை புலி சிங்கம் குதிரை குரங்கு "
        "பேருந்து ரயில் கார் விமானம் படகு மிதிவண்டி கப்பல் லாரி",
    ),
}


class Case(NamedTuple):
    """One corpus, in two forms."""

    name: str
    truth: list[Any]
    clean: list[str]
    spoilt: list[str]
    without_remedy: dict[str, Any]  # The settings that turn it off


def draw(corpus: str, rng: Generator) -> pd.DataFrame:
    """Return up to 150 texts from each of five classes."""
    table = load_corpus(corpus).sample(frac=1, random_state=rng)
    chosen = rng.choice(sorted(set(table["label"])), 5, replace=False)
    return table[table["label"].isin(chosen)].groupby("label").head(150)


def emoji_case(rng: Generator) -> Case:
    """Return texts of one to three emoji on one topic, against the same in words."""
    truth = rng.choice(list(EMOJI), 300).tolist()
    words = []
    emoji = []
    for topic in truth:
        pairs = rng.choice(np.reshape(EMOJI[topic].split(), (-1, 2)), rng.integers(1, 4))
        emoji.append("".join(pairs[:, 0]))
        words.append(" ".join(pairs[:, 1]))
    return Case("emoji alone", truth, words, emoji, {"clean": False})


def long_mixed_case(rng: Generator) -> Case:
    """Return texts of 25 requests with one intent, in English or in either of two languages."""
    requests = read("requests_mixed")
    pools = requests.groupby(["label", "language"])["text"].agg(list)
    truth = rng.choice(requests["label"].value_counts().index[:4], 3200).tolist()

    def texts(languages: list[str]) -> list[str]:
        return [" ".join(rng.choice(pools[label, rng.choice(languages)], 25)) for label in truth]

    return Case(
        "long, English and German", truth, texts(["en"]), texts(["en", "de"]), {"encoder": "bag"}
    )


def cases(seed: int) -> Iterator[Case]:
    """Yield all the cases. Each seed draws other texts."""
    rng = np.random.default_rng(seed)
    for table in (draw("banking77", rng), draw("stackoverflow", rng)):
        truth = table["label"].tolist()
        clean = table["text"].tolist()
        for name, spoil in SPOILERS.items():
            yield Case(name, truth, clean, [spoil(text, rng) for text in clean], {"clean": False})
    yield emoji_case(rng)
    yield long_mixed_case(rng)
    said = {name: list(map(form.format, n.split())) for name, (form, n) in TRANSLATIONS.items()}
    for name in list(said)[1:]:
        truth = [number // 8 for number in range(24)]
        yield Case(name, truth, said["English"], said[name], {"encoder": MULTILINGUAL})


def run(case: Case, seed: int) -> dict[str, object]:
    """Return the accuracy and the mean confidence of the three fits."""
    row: dict[str, object] = {"case": case.name, "seed": seed}
    fits = {"clean": (case.clean, {}), "spoilt": (case.spoilt, {})}
    for name, (texts, settings) in (
        fits | {"untreated": (case.spoilt, case.without_remedy)}
    ).items():
        with warnings.catch_warnings(action="ignore"):  # That a language is unknown
            model = TextClusterer(len(set(case.truth)), random_state=seed, **settings).fit(texts)
        row[name] = evaluate(case.truth, model.labels_)["accuracy"]
        row[f"{name}_confidence"] = model.confidence_.mean()
    return row


if __name__ == "__main__":
    runs = pd.DataFrame([run(case, seed) for seed in SEEDS for case in cases(seed)])
    print(runs.groupby("case", sort=False).mean().round(3).to_string())
    runs.to_json(RESULTS, orient="records", lines=True, double_precision=4)
