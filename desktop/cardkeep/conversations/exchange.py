"""An exchange that a search has found: which of the query it holds, where, and its snippet."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from cardkeep.conversations.parts import BETWEEN_MESSAGES
from cardkeep.conversations.records import Conversation, ExchangeAddress, KeptMessage
from cardkeep.conversations.view import ConversationView
from cardkeep.notes.framing import on_one_line
from cardkeep.search.days import moment_of
from cardkeep.search.document import FIRST_SENTENCE, Document
from cardkeep.search.index import Hit
from cardkeep.search.passages import weigh_lines
from cardkeep.search.snippets import Focus, hit_of

_LABEL_CHARACTERS = 10


class Sentence(NamedTuple):
    """A sentence that matched: its weight, its span in its message, and its terms."""

    weight: float
    message: KeptMessage
    span: tuple[int, int]
    terms: bytes


@dataclass
class Exchange:
    """An exchange's messages in the part that matched."""

    view: ConversationView
    conversation: Conversation
    messages: list[KeptMessage]
    part: Hit
    start: int
    """Where it starts in the part's text."""
    subject: list[tuple[bytes, float]]
    """The query's needles with their weights, less those that only frame the question."""
    is_strong: bool
    is_outdated = False

    @cached_property
    def address(self) -> ExchangeAddress:
        return ExchangeAddress(self.conversation.id, self.messages[0].exchange)

    @property
    def path(self) -> str:
        return str(self.address)

    @property
    def title(self) -> str:
        return on_one_line(self.conversation.title)

    @property
    def is_foreign(self) -> bool:
        place = self.conversation.places[0]
        return bool(place.project) and not self.view.is_in_project(place)

    @property
    def day(self) -> str:
        return self.messages[0].day

    @property
    def moment(self) -> int:
        return moment_of((self.day,), self.messages[0].time)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each message starts in the part's text, and then where the last one ends."""
        lengths = (len(message.text) + len(BETWEEN_MESSAGES) for message in self.messages)
        return list(accumulate(lengths, initial=self.start))

    @cached_property
    def weight(self) -> float:
        """Of those needles that it holds."""
        if not (record := self.part.record):
            return 0.0
        lines, ends = self._lines, memoryview(record.line_ends).cast("I")
        stream = record.stream[ends[lines.start - 1] : ends[lines.stop - 1]]
        return sum([weight for needle, weight in self.subject if needle in stream])

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Those that match, the heaviest first."""
        if not (record := self.part.record):
            return []
        starts = memoryview(record.sentence_starts).cast("I")
        ends = memoryview(record.line_ends).cast("I").tolist()
        found = []
        for line, weight in weigh_lines(record.stream, ends, self.subject, self._lines).items():
            span = starts[line - FIRST_SENTENCE], starts[line - FIRST_SENTENCE + 1]
            terms = record.stream[ends[line - 1] : ends[line]]
            found.append(Sentence(weight, *self._within_message(*span), terms))
        return sorted(found, key=lambda each: (-each.weight, each.message.time, each.span))

    def snippet(self, size: int) -> str:
        return on_one_line(" ".join(f"({role}) {text}" for role, text in self.sides(size)))

    def sides(self, size: int) -> list[tuple[str, str]]:
        """What the person said and what the model answered, each where it matches best."""
        whole = self.view.store.exchange(self.address)
        shown: dict[str, tuple[KeptMessage, tuple[int, int] | None]] = {}
        for sentence in self.sentences:
            if not self._only_echoes(sentence, whole):
                shown.setdefault(sentence.message.role, (sentence.message, sentence.span))
        if not shown and self.start < self.part.at < self.offsets[-1]:  # It is near in meaning.
            message, span = self._within_message(self.part.at, self.part.at + size)
            shown[message.role] = message, span
        for message in reversed(whole):  # The model's last message is its answer.
            shown.setdefault(message.role, (message, None))
        focus = Focus(max(size // max(len(shown), 1) - _LABEL_CHARACTERS, 0), self.part.needles)
        hits = (
            (role, hit_of("", Document("", "", message.text), 1.0, [span] if span else [], focus))
            for role, (message, span) in sorted(shown.items(), reverse=True)
        )
        return [(role, hit.snippet) for role, hit in hits]

    def _only_echoes(self, sentence: Sentence, whole: list[KeptMessage]) -> bool:
        """Whether the model only takes up the question on its way: "I'll look at the test"."""
        if sentence.message.role == "user" or sentence.message in whole[-1:]:
            return False
        asked = b" ".join(each.terms for each in self.sentences if each.message.role == "user")
        return all(needle in asked for needle, _ in self.subject if needle in sentence.terms)

    @cached_property
    def _lines(self) -> range:
        """The lines of the part's stream that hold its sentences."""
        assert self.part.record
        starts = memoryview(self.part.record.sentence_starts).cast("I")[:-1]
        first, end = bisect_left(starts, self.start), bisect_left(starts, self.offsets[-1])
        return range(first + FIRST_SENTENCE, end + FIRST_SENTENCE)

    def _within_message(self, start: int, end: int) -> tuple[KeptMessage, tuple[int, int]]:
        number = bisect_right(self.offsets, start) - 1
        message, offset = self.messages[number], self.offsets[number]
        return message, (start - offset, min(end - offset, len(message.text)))
