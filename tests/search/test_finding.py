from datetime import date, timedelta

import pytest

from cardkeep.search.document import Document
from tests.search.cards import card

CARDS = [
    card("Bicycle", "We bought a new chain in March. The brakes were tightened."),
    card("Band", "The Who played last. To be or not to be, he said."),
    card("Deploy", "Deployment needs the scheduler running.\nA wildcard certificate is used."),
    card("Coffee", "A café crème, with Wi-Fi, costs 1,200 yen. 🎉"),
    card("水温", "手冲咖啡的水温以九十二度为宜。"),
    card("宠物", "我养了一只猫，叫小白。"),
    card("繁體", "臺灣的鐵路運輸很發達。"),
    card("缓存", "线上用Redis做缓存，端口是６３７９。"),
    card("日本", "東京タワーへ行きました。"),
    card("한국", "서울에서 회의를 했습니다."),
    card("Hindi", "यह किताब अच्छी है"),
    card("Plus", "Templates in C++ are slow to compile."),
    card("Sharp", "Records in C# are handy."),
    card("Plain", "Pointers in C are sharp tools."),
    card("Snake", "Call get_user_id first."),
    card("Camel", "Call fetchOrderTotal in JavaScript code."),
    card("Ten", "Fixed in v1.10 at last."),
    card("One", "Broken in v1.1 and 10.1 too."),
    card("Path", "See src/billing/invoice.py for it."),
]


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("When did we buy chains for the bike?", "Bicycle"),
        ("the who", "Band"),
        ("cafe creme", "Coffee"),
        ("wifi", "Coffee"),
        ("1200", "Coffee"),
        ("🎉", "Coffee"),
        ("手冲咖啡应该用多少度的水？", "水温"),
        ("猫", "宠物"),
        ("我的猫", "宠物"),
        ("猫叫什么", "宠物"),
        ("台湾铁路", "繁體"),
        ("手沖咖啡", "水温"),
        ("redis", "缓存"),
        ("Redis缓存", "缓存"),
        ("6379", "缓存"),
        ("タワー", "日本"),
        ("ﾀﾜｰ", "日本"),
        ("서울 회의", "한국"),
        ("किताब", "Hindi"),
        ("get_user_id", "Snake"),
        ("getUserId", "Snake"),
        ("user", "Snake"),
        ("fetch_order_total", "Camel"),
        ("fetchordertotal", "Camel"),
        ("order", "Camel"),
        ("src/billing/invoice.py", "Path"),
        ("invoice.py", "Path"),
        ("scheudler", "Deploy"),
        ("cshedulre", None),
        ("xcheduler", "Deploy"),
        ("certifcat", "Deploy"),
        ("certif", "Deploy"),
    ],
)
def test_a_query_puts_its_card_first(shelf, query, title):
    shelf.add(*CARDS)
    assert shelf.titles(query)[:1] == ([title] if title else [])


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("C++", {"Plus"}),
        ("c#", {"Sharp"}),
        ("C", {"Plain"}),
        ("v1.10", {"Ten"}),
        ("1.10", {"Ten"}),
        ('"new chain"', {"Bicycle"}),
        ('"chain new"', set()),
        ('"to be or not to be"', {"Band"}),
        ('"javascript code"', {"Camel"}),
        ("“咖啡的水温”", {"水温"}),
        ('"水温的咖啡"', set()),
        ('"用redis做"', {"缓存"}),
        ('"new chain" pointers', {"Bicycle", "Plain"}),
        ('"new chain', {"Bicycle"}),
        ("brakes|pointers", {"Bicycle", "Plain"}),
        ("sched*", {"Deploy"}),
        ("wild*rd", {"Deploy"}),
        ("*ficate", {"Deploy"}),
        ("bought*brakes", {"Bicycle"}),
        ("brakes*bought", set()),
        ("scheduler*wildcard", set()),
        ("手冲*水温", {"水温"}),
        ("水果", set()),
        ("what is a zeppelin", set()),
        ("?!", set()),
    ],
)
def test_a_query_finds_these_cards_only(shelf, query, titles):
    shelf.add(*CARDS)
    assert set(shelf.titles(query)) == titles
    assert shelf.search(query).total == len(titles)


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("the chain brakes", {"Bicycle"}),
        ("chain pointers", set()),
        ("call user|order", {"Snake", "Camel"}),
        ("scheudler wildcard", {"Deploy"}),
        ("咖啡水温", {"水温"}),
        ("咖啡缓存", set()),
        ('"new chain" pointers', set()),
        ("getUserId first", {"Snake"}),
    ],
)
def test_matching_all_needs_every_word(shelf, query, titles):
    shelf.add(*CARDS)
    assert set(shelf.titles(query, match_all=True)) == titles


def test_the_last_word_may_be_unfinished_while_typing(shelf):
    shelf.add(*CARDS)
    assert shelf.titles("bra", prefix=True) == ["Bicycle"]
    assert shelf.titles("bra ", prefix=True) == shelf.titles("bra") == []


@pytest.mark.parametrize(
    "when",
    ["8 May 2023", "May 8th, 2023", "2023-05-08", "5月8号", "2023年五月八日", "in May", "6 May"],
)
def test_a_date_in_the_query_lifts_that_days_card_and_drops_none(shelf, when):
    days = {"A": "2023-04-08", "B": "2023-05-08", "C": "2022-06-09", "D": ""}
    shelf.add(*(card(f"Log {name}", "Met the dentist.", day=day) for name, day in days.items()))
    titles = shelf.titles(f"dentist {when}")
    assert (titles[0], len(titles)) == ("Log B", 4)


@pytest.mark.parametrize("word", ["yesterday", "昨天"])
def test_yesterday_is_a_date(shelf, word):
    days = [(date.today() - timedelta(back)).isoformat() for back in range(9)]
    shelf.add(*(card(f"Log {n}", "Lunch.", day=day) for n, day in enumerate(days)))
    assert shelf.titles(f"lunch {word}")[0] == "Log 1"


def test_names_count_more_than_the_body_and_link_text_less(shelf):
    shelf.add(
        card("Linked", "Some text here.", extra="walrus"),
        card("Body", "Some walrus here."),
        card("Alias", "Some text here.", aliases=("walrus",)),
        card("Keyword", "Some text here.", keywords=("walrus",)),
        card("Tag", "Some text here.", tags=("zoo/walrus",)),
        card("Walrus", "Some text here."),
    )
    first, *named, body, linked = shelf.titles("walrus")
    assert (first, body, linked) == ("Walrus", "Body", "Linked")
    assert set(named) == {"Alias", "Keyword", "Tag"}


def test_a_card_is_found_by_its_file_name_and_its_summary(shelf):
    shelf.add(Document("notes/heron.md", "Birds", "Text.", summary="About waders"))
    assert shelf.titles("heron") == shelf.titles("waders") == ["heron"]


def test_words_that_stand_together_beat_words_that_stand_apart(shelf):
    filler = "Nothing happens here. " * 5
    shelf.add(
        card("Apart", f"The gateway is old. {filler}A timeout is long."),
        card("Together", f"The timeout hit a gateway. {filler}That is old and long."),
    )
    assert shelf.titles("gateway timeout") == ["Together", "Apart"]


def test_a_synonym_lifts_a_card_and_alone_makes_a_weak_match(shelf):
    shelf.add(
        card("One", "A photo of the harbour."),
        card("Two", "A model of the harbour."),
        card("Three", "A photo of a hill."),
    )
    assert shelf.titles("harbour picture") == ["One", "Two", "Three"]
    assert not any(hit.is_strong for hit in shelf.search("picture").hits)
    assert shelf.titles("harbour picture", match_all=True) == []


def test_a_quoted_phrase_outweighs_the_question_around_it(shelf):
    shelf.add(
        card("景区", "规划为一轴六片。"),
        card("术语", "这指的是文明，那指的是地区。"),
        card("其他", "一个车轴。"),
    )
    assert shelf.titles("“一轴”指的是什么？")[0] == "景区"


def test_a_single_character_in_a_title_beats_one_in_a_body(shelf):
    shelf.add(card("宠物", "家里有猫。"), card("猫", "家里有它。"))
    assert shelf.titles("猫") == ["猫", "宠物"]


def test_importance_decides_between_equals_and_outdated_cards_come_last(shelf):
    shelf.add(
        card("Walrus", "walrus walrus", outdated=True, importance=5),
        *(card(f"Level {level}", "A walrus.", importance=level) for level in (3, 5, 1)),
    )
    assert (
        shelf.titles("walrus") == shelf.titles("*") == ["Level 5", "Level 3", "Level 1", "Walrus"]
    )
    scores = [hit.score for hit in shelf.search("walrus").hits]
    assert scores[0] == 1
    assert scores == sorted(scores, reverse=True)


def test_the_card_with_every_word_is_not_crowded_out_by_repeats_of_some(shelf):
    shelf.add(
        *(card(f"Falcon {n}", "The gateway, the gateway. " + "Filler. " * 8) for n in range(25)),
        *(card(f"Other {n}", "A timeout. " * (n < 30) + "Filler. " * 8) for n in range(200)),
        card("Report", "The falcon gateway had a timeout. " + "Filler. " * 12),
    )
    assert shelf.titles("falcon gateway timeout")[0] == "Report"
