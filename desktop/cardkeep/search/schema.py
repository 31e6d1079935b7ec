"""How a card is laid out in the tantivy index."""

import tantivy

from cardkeep.search.document import TokenisedCard, importance_factor

KEY, TERMS, SPELLINGS, LABELS = "key", "terms", "spellings", "labels"
DAY, LENGTH, WEIGHT, ORDER, RECORD = "day", "length", "weight", "order", "record"
RECENCY = "recency"

SCHEMA = (
    tantivy.SchemaBuilder()
    .add_integer_field(KEY, indexed=True, fast=True)
    .add_text_field(TERMS, tokenizer_name="whitespace")
    .add_text_field(SPELLINGS, tokenizer_name="whitespace", index_option="basic")
    .add_text_field(LABELS, tokenizer_name="raw", index_option="basic")
    .add_integer_field(DAY, fast=True)
    .add_integer_field(RECENCY, fast=True)
    .add_integer_field(LENGTH, fast=True)
    .add_float_field(WEIGHT, fast=True)
    .add_text_field(ORDER, fast=True, tokenizer_name="raw", index_option="basic")
    .add_bytes_field(RECORD, stored=True)
    .build()
)


def term_query(field: str, term: str) -> tantivy.Query:
    return tantivy.Query.term_query(SCHEMA, field, term, "freq" if field == TERMS else "basic")


def to_row(card: TokenisedCard) -> tantivy.Document:
    row = tantivy.Document()
    row.add_integer(KEY, card.key)
    row.add_text(TERMS, card.terms.decode())
    row.add_text(SPELLINGS, card.spellings)
    for label in card.labels:
        row.add_text(LABELS, label)
    for day in card.days:
        row.add_integer(DAY, day)
    row.add_integer(RECENCY, card.recency)
    row.add_integer(LENGTH, card.length)
    # tantivy multiplies a score by log2(2 + weight), which is here twice the factor.
    row.add_float(WEIGHT, 4 ** importance_factor(card.importance) - 2)
    row.add_text(ORDER, card.order)
    row.add_bytes(RECORD, card.record)
    return row
