"""A name is something that a person wrote, and is true of its cluster."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from textcluster import TextClusterer, load_corpus
from textcluster.naming.names import describe_clusters
from textcluster.text.samples import make_texts


def described(*groups, vectors=None, **options):
    texts = [text for group in groups for text in group]
    labels = [number for number, group in enumerate(groups) for _ in group]
    if vectors is None:
        bag = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), max_features=300)
        vectors = bag.fit_transform(texts).toarray()
    return describe_clusters(texts, labels, np.zeros(len(texts)), vectors, **options)


def names_of(*groups, **options):
    return described(*groups, **options)["name"].tolist()


# Model-written sentences: two subjects in each language, the words that keywords must have, and
# those that they must not
LANGUAGES = {
    "ko": (
        "배송이 너무 늦어요|배송 지연이 너무 심합니다|"
        "배송 지연 때문에 불편해요|배송이 아직 안 왔어요",
        "환불을 요청합니다|환불 요청을 했는데 답이 없어요|"
        "환불 요청은 어떻게 하나요|환불이 너무 늦어요",
        "배송 환불",
        "너무 어요 니다 이",
    ),
    "ja": (
        "配送の遅延がひどいです|配送の遅延で困っています|配送がまだされていません|配送が遅いです",
        "返金の手続きをお願いします|返金の方法を教えてください|返金の方法がわかりません|返金してください",
        "配送 返金",
        "です ます ください ません",
    ),
    "tr": (
        "Kargo teslimatı çok gecikti|Kargo teslimatı için bir bilgi var mı|Kargo gelmedi mi",  # noqa: RUF001
        "Para iadesi için bir form var mı|Para iadesi istiyorum lütfen|Bir para iadesi yapılır mı",  # noqa: RUF001
        "argo iadesi",
        "için bir lütfen istiyorum",
    ),
    "th": (
        "การจัดส่งช้ามากครับ|จัดส่งสินค้าช้ามากค่ะ|ทำไมจัดส่งสินค้าช้าครับ",
        "ขอคืนเงินหน่อยครับ|อยากได้เงินคืนค่ะ|คืนเงินเมื่อไหร่ครับ",
        "ช้า เงิน",
        "ครับ ค่ะ มาก หน่อย",
    ),
    "ar": (
        "البطاقة لا تعمل|بطاقة جديدة من فضلك|فقدت البطاقة أمس|أريد بطاقة أخرى",
        "الحساب مغلق|فتح حساب في البنك|رصيد الحساب خطأ|حساب التوفير",
        "بطاقة حساب",
        "من في",
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_names_are_quoted_and_keywords_have_no_grammar(language):
    first, second, wanted, unwanted = LANGUAGES[language]
    table = described(first.split("|"), second.split("|"))
    for name, word, texts in zip(table["name"], wanted.split(), [first, second], strict=True):
        assert word in name.lower()
        assert name.lower() in texts.lower()
    leading = " ".join(table["keywords"].str[0]).lower()
    assert [word for word in unwanted.split() if word in leading] == []


def test_clusters_in_several_languages_are_named_in_one():
    alarms = [f"Please set an alarm for {n} in the morning" for n in range(9)]
    alarms += [f"Stelle bitte den Wecker morgen früh auf {n} Uhr" for n in range(9)]
    rain = [f"What is the weather forecast for the next {n} days" for n in range(9)]
    rain += [f"Wie wird das Wetter in den nächsten {n} Tagen" for n in range(9)]
    first, second = names_of(alarms, rain)
    assert "alarm" in first
    assert "weather" in second.lower()


def test_a_name_makes_the_point_and_does_not_repeat_the_question():
    def answers(*reasons):
        return [f"We should ban fireworks because {reason}" for reason in reasons]

    pets = answers("fireworks frighten pets", "pets hate the noise", "they frighten my pets")
    fires = answers("fireworks start fires", "of the fires that they start", "fires spread")
    names = names_of(["We should ban fireworks", *pets], fires)
    assert names == ["Fireworks frighten pets", "Fireworks start fires"]


def test_a_name_has_the_commonest_spelling_and_the_code():
    shops = ["Mercadona", "mercadona", "Mercadnoa", "MERCADONA", "Mercadona"]
    assert names_of(shops, ["Carefour", "Carrefour", "Carrefour"]) == ["Mercadona", "Carrefour"]
    wordings = [
        "I get error {}",
        "It stops with {}, any idea?",
        "Error {} again",
        "It crashed",
    ]
    codes = ["404", "E41", "0x80070005"]
    names = names_of(*([wording.format(code) for wording in wordings] for code in codes))
    assert all(code in name for code, name in zip(codes, names, strict=True))


def test_a_name_shows_nothing_that_cleaning_took_out():
    texts = ["Ann fixed the boiler", "Bo fixed the boiler today", "Thank Cy for the new boiler"]
    cleaned = ["… fixed the boiler", "… fixed the boiler today", "Thank … for the new boiler"]
    [row] = described(texts, cleaned=cleaned).itertuples()
    assert "boiler" in row.name.lower()
    assert not {"…", "Ann", "Bo", "Cy"} & set(" ".join([row.name, *row.keywords]).split())


def test_a_name_takes_no_side_where_the_texts_take_both():
    praise = ["Friendly driver", "A friendly driver", "Such a friendly driver"]
    late = ["The bus was late"]
    assert names_of(praise, late)[0] == "Friendly driver"
    assert names_of([*praise, "Rude driver", "The driver was rude"], late)[0] == "Driver"


def test_a_ragbag_is_called_one():
    ragbag = ["Spell checking", "Dark mode", "Faster search", "More fonts", "Cheaper plans"]
    exports = ["Export to PDF", "PDF export", "Let me export a PDF"]
    vectors = np.eye(6)[[0, 1, 2, 3, 4, 5, 5, 5]]
    mixed, plain = names_of(ragbag, exports, vectors=vectors)
    assert mixed.startswith("Mixed: ")
    assert "PDF" in plain and not plain.startswith("Mixed")


def test_awkward_clusters_get_distinct_names():
    names = names_of(["???"], ["it is"], ["card"], ["Card!"], ["…"], taken=["Lost"])
    assert len(set(names)) == 5
    assert not any("(2)" in name for name in names)


def test_names_of_close_classes():
    table = load_corpus("banking77").drop_duplicates("text")[:4000]
    classes = table.groupby("label")["text"].agg(list)
    names = pd.Series(names_of(*classes), classes.index).str.lower()
    assert names.is_unique
    assert "refund" in names["request_refund"]
    assert "rate" in names["card_payment_wrong_exchange_rate"]
    assert not names.str.contains(r"&|\(").any()


def test_the_count_of_fitting_rows_follows_the_edits(tmp_path):
    toy = make_texts((60, 50, 40))
    model = TextClusterer(3, encoder="bag").fit(toy["text"])
    before = model.describe()
    assert before.columns[-1] == "fits_name"
    assert (before["fits_name"] > before["size"] / 2).all()
    model.save(tmp_path)
    loaded = TextClusterer.load(tmp_path)
    assert loaded.describe()["fits_name"].tolist() == before["fits_name"].tolist()
    for each in (model, loaded):
        each.rename({0: "Quarterly taxes"})
    assert model.describe()["fits_name"].tolist() == [0, *before["fits_name"][1:]]
    assert loaded.describe()["fits_name"].isna().tolist() == [True, False, False]
    model.merge([1, 2])
    merged = model.describe().iloc[1]
    assert before["fits_name"][1] <= merged["fits_name"] <= merged["size"]


def test_a_vetoed_text_does_not_stay_as_a_name():
    texts = list(make_texts((40, 40))["text"])
    model = TextClusterer(2, encoder="bag").fit(texts)
    row = int(np.flatnonzero(model.labels_ == 0)[0])
    model.rename({0: texts[row]})
    model.veto([row])
    assert model.describe()["name"][0] not in texts[row]


def test_the_question_is_no_name_even_where_most_answers_repeat_it():
    question = "We should ban fireworks"
    reasons = ["pets hate the noise", "they start fires", "smoke harms lungs"]
    groups = [[f"{question} because {reason}", question, reason] for reason in reasons]
    groups[0] += [question] * 3
    assert [name.lower() for name in names_of(*groups)] == reasons
