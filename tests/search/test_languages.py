import pytest

from tests.search.cards import card

CARDS = [
    card("ru", "Мы купили красную машину."),
    card("fr", "J'ai réparé l’ordinateur d'Élodie et les chevaux."),
    card("de", "Die Häuser der Kinder sind alt."),
    card("es", "Ayer compramos unas canciones."),
    card("it", "Le finestre dell'albergo sono aperte."),
    card("el", "Οι άνθρωποι περπατούν."),
    card("zh", "他说 книгами 很重要。"),
    card("en", "The manger was not a part of the plan, said O'Brien."),
]


@pytest.mark.parametrize(
    ("query", "title"),
    [
        *[("машина", "ru"), ("красный", "ru"), ("книга", "zh"), ("άνθρωπος", "el")],
        *[("ordinateur", "fr"), ("elodie", "fr"), ("l'ordinateur", "fr"), ("réparer", "fr")],
        *[("cheval", "fr"), ("Haus", "de"), ("Kind", "de"), ("comprar", "es"), ("canción", "es")],
        *[("finestra", "it"), ("albergo", "it"), ("O'Brien", "en")],
        *[("малину", None), ("mange", None)],
    ],
)
def test_a_word_finds_its_other_forms_and_no_other_word(shelf, query, title):
    shelf.add(*CARDS)
    hits = shelf.search(query).hits
    assert [hit.path for hit in hits] == ([f"{title}.md"] if title else [])
    assert all(hit.is_strong and hit.marks and not hit.corrections for hit in hits)


def test_a_questions_function_words_make_no_hit_weak(shelf):
    shelf.add(*CARDS)
    assert shelf.search("Wo ist mein Haus?").hits[0].is_strong
