import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkeep.limits import MAX_QUERY_CHARACTERS
from cardkeep.search.tokens import analyse, compounds, stem
from tests.search.any_text import check_text

PIECES = [
    *"\"“”|*()[]\\:.-_'+#%\n\r\t\v\0\1 。的吗十月¶\ud800\u0301",
    *["gateway", "the", "getUser", "咖啡", "2023", "May", "31", "00", "0月5日", "C++", "ﷺ", "🎉"],
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_any_text_can_be_stored_and_searched_for(text):
    check_text(text)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from([*string.punctuation, *" aZé1", "000", "getUser", "'s"])).map("".join)
)
def test_a_card_has_the_terms_that_its_text_gives_as_a_query(text):
    asked = [stem(word) for each in compounds(text) for word in each.words + each.asides]
    assert analyse([text]).stream.split() == asked


@pytest.mark.parametrize("unit", ["a", "a*", "a* ", '"a b" ', "a|", "咖啡", "1.", "aB", "a_", "_"])
def test_the_longest_repetitive_query_is_answered(unit):
    check_text((unit * MAX_QUERY_CHARACTERS)[:MAX_QUERY_CHARACTERS])
