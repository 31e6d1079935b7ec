"""memory_read for a past conversation: an exchange with its neighbours, or a page of the whole."""

from datetime import datetime
from itertools import groupby

from cardkeep.conversations.records import ExchangeAddress, KeptMessage
from cardkeep.core.access import Access
from cardkeep.errors import Invalid
from cardkeep.notes.framing import on_one_line
from cardkeep.operations.card import Card
from cardkeep.operations.conversations import catch_up, open_conversation


class Record:
    """A conversation as text, in which no message can pass for another's, or end the frame."""

    def __init__(self, access: Access, address: ExchangeAddress, offset: int) -> None:
        catch_up(access)
        self._conversation, messages = open_conversation(access, address)
        self._address, self._offset = address, offset
        self._starts: dict[int, int] = {}
        texts, length = [], 0
        for number, exchange in groupby(messages, lambda message: message.exchange):
            self._starts[number] = length
            texts.append("".join(map(_quoted, exchange)))
            length += len(texts[-1])
        self.text = "".join(texts)
        if offset >= length:
            raise Invalid("offset is past the end, which is at {length}.", length=length)
        if address.exchange and address.exchange not in self._starts:
            raise Invalid("That conversation ends at exchange {last}.", last=max(self._starts))
        shown = (m for m in messages if m.exchange == address.exchange)
        self._day = next(shown, messages[-1]).day

    def page(self, size: int) -> Card:
        start, end = self._offset, len(self.text)
        if (number := self._address.exchange) and not start:
            own = self._starts[number]
            before = self._starts.get(number - 1, own)
            lead_in = self.text.find("\n", max(own - size // 4, 0), own) + 1 or own
            start = before if own - before <= size // 4 else lead_in
            end = self._starts.get(number + 2, end)
        end = min(start + size, end)
        return Card(
            title=on_one_line(self._conversation.title),
            path=str(self._address),
            version="",
            body=self.text[start:end],
            status="",
            updated=self._day,
            tags=(),
            keywords=(),
            aliases=(),
            summary="",
            properties={},
            links=[],
            backlinks=[],
            attachments=[],
            length=len(self.text),
            next_offset=end if end < len(self.text) else None,
            warnings=[],
            offset=start,
            project=self._conversation.project,
            client=self._conversation.client,
        )


def _quoted(message: KeptMessage) -> str:
    head = f"[{message.exchange}] {message.role}, {datetime.fromtimestamp(message.time):%F %R}:"
    lines = (on_one_line(line.expandtabs(4)) for line in message.text.splitlines())
    return "\n> ".join((head, *lines)) + "\n"
