"""memory_read: one card or several, with their links, in pages if they are long."""

from collections.abc import Callable
from functools import cache, cached_property

import msgspec
from msgspec.structs import asdict, replace

from cardkeep.conversations.records import ExchangeAddress
from cardkeep.core.access import Access, NeedsGrant
from cardkeep.core.indexed_layout.generated import as_of_now
from cardkeep.core.lookup import find_address, vault_mismatch
from cardkeep.core.requests import Read
from cardkeep.core.room import Room, shortened
from cardkeep.errors import CardkeepError, Conflict, Invalid, Message, TooLong
from cardkeep.notes.contents import ListedHeading, contents
from cardkeep.notes.inline_data import without_data
from cardkeep.notes.note import Note
from cardkeep.notes.secrets import mask
from cardkeep.notes.sections import find_section, no_such_section
from cardkeep.notes.text import line_end, start_of_line
from cardkeep.operations.card import Card, card_without_text
from cardkeep.operations.linked_cards import LinkedCard, linked_cards
from cardkeep.operations.read_conversation import Record
from cardkeep.system.waiting import stop_if_cancelled

_MOST_TITLES = 50
_LONGEST_LIST = 2000
_LONGEST_LIST_AMONG_SEVERAL = 20
_SMALLEST_SHARE = 400
_SMALLEST_PAGE = 200
_PAGE_PER_HEADING, _PAGE_PER_FAILURE = 150, 250
"""A page lists one heading, and one title that was not read, for so many of its characters."""
_LEAD_IN = 500
"""Characters above a hit's line that a page may start with."""


class Unread(msgspec.Struct, frozen=True):
    """One of several titles that could not be read."""

    title: str
    code: str
    reason: Message


class Reading(Card, frozen=True):
    """The result of read: the first card that was found, and whatever else was asked for."""

    more: list[Card] = msgspec.field(default_factory=list)
    unread: list[Unread] = msgspec.field(default_factory=list)
    linked: list[LinkedCard] = msgspec.field(default_factory=list)
    linked_left_out: int = 0


def read(access: Access, request: Read) -> Reading:
    """Read as much as the reply has room for. Only that counts as seen."""
    names = list(dict.fromkeys(filter(str.strip, (request.path or request.title, *request.titles))))
    if len(names) == 1 and (address := ExchangeAddress.parse(names[0])):
        return _read_conversation(access, address, request.offset)
    return _read(access, request, access.actor.room)


def _read_conversation(access: Access, address: ExchangeAddress, offset: int) -> Reading:
    record, room = Record(access, address, offset), access.actor.room
    page = room.characters if access.is_agent else 4 * len(record.text)
    reading = Reading(**asdict(record.page(page)))
    while (share := room.share_taken_by(reading)) > 1 and page > _SMALLEST_PAGE:
        page = max(int(min(page, len(reading.body)) / share * 0.95), _SMALLEST_PAGE)
        reading = Reading(**asdict(record.page(page)))
    access.record_read("read", reading.path)
    return reading


def _read(access: Access, request: Read, room: Room) -> Reading:
    @cache
    def load(name: str, longest_list: int) -> _Text:
        return _Text(access, name, request, longest_list)

    page = room.characters
    texts, reading = _draft(access, request, load, page)
    while (share := room.share_taken_by(reading)) > 1 and page > _SMALLEST_PAGE:
        if not sum(text.shorten() for text in texts):
            page = max(int(min(page, len(_as_json(reading))) / share * 0.95), _SMALLEST_PAGE)
        texts, reading = _draft(access, request, load, page)
    stop_if_cancelled()  # A cancelled call's reply is shown to nobody.
    for text, card in zip(texts, (reading, *reading.more), strict=True):
        text.show(card)
    for linked in reading.linked:
        access.record_read("read", linked.path)
    return reading


def read_unpaged(access: Access, path: str) -> Reading:
    """Read all of a card. It counts as seen only if its host will not cut it."""
    text = _Text(access, path, Read(path=path), _LONGEST_LIST)
    reading = Reading(**asdict(text.page(len(text.text))))
    if access.actor.room.share_taken_by(reading) <= 1:
        text.show(reading)
        return reading
    access.record_read("read", reading.path)
    return replace(reading, version=access.actor.version_of_part(text.note.version))


def _draft(
    access: Access, request: Read, load: "_Loader", page: int
) -> tuple[list["_Text"], Reading]:
    """The result for a page of this many characters, and the texts of its cards."""
    first = request.path.strip() or request.title.strip()
    names = list(dict.fromkeys(filter(None, (first, *request.titles)))) or [""]
    unread: list[Unread] = []
    if len(names) == 1:
        texts = [load(names[0], _LONGEST_LIST)]
    else:
        texts, unread = _several(access, names, request, load, page)
    most = page // _PAGE_PER_FAILURE + 1
    unread, unnamed = unread[:most], len(unread[most:])
    notes = [text.note for text in texts] if request.depth else []
    linked, left_out = linked_cards(access, notes, request.depth, page // 4)
    room = page - sum(card.size for card in linked)
    if not access.is_agent:
        cards = [text.page(len(text.text), outline=len(text.text) > page) for text in texts]
    elif len(texts) == 1 and not unread:
        cards = [texts[0].page(room, outline=len(texts[0].text) > room and not request.offset)]
    else:
        room -= sum(text.overhead for text in texts) + len(_as_json(unread))
        shares = _shares([len(text.text) for text in texts], room)
        cards = [text.page(share) for text, share in zip(texts, shares, strict=True)]
    if unnamed:
        rest = Message.of("{count} more titles were not read. Ask for fewer.", count=unnamed)
        cards[0] = replace(cards[0], warnings=[*cards[0].warnings, rest])
    return texts, Reading(
        **asdict(cards[0]), more=cards[1:], unread=unread, linked=linked, linked_left_out=left_out
    )


def _several(
    access: Access, names: list[str], request: Read, load: "_Loader", page: int
) -> tuple[list["_Text"], list[Unread]]:
    """The cards that can be read and have room on the page, and the reasons for the others."""
    if len(names) > _MOST_TITLES:
        raise Invalid("One call reads at most {limit} cards.", limit=_MOST_TITLES)
    if request.offset:
        raise Invalid("offset is for one card. Give only its path with it.")
    texts: dict[tuple[str, str], _Text] = {}
    failures: list[tuple[str, CardkeepError]] = []
    room = page // 2 if request.depth else page * 3 // 4  # The rest is for links and failures.
    for name in names:
        try:
            text = load(name, _LONGEST_LIST_AMONG_SEVERAL)
        except CardkeepError as error:
            failures.append((name, error))
            continue
        if (key := (text.note.path, text.section)) in texts:
            continue
        need = text.overhead + min(len(text.text), _SMALLEST_SHARE)
        if texts and access.is_agent and need > room:
            failures.append((name, TooLong("It did not fit. Read it in another call.")))
        else:
            texts[key], room = text, room - need
    if not texts:
        errors = [error for _, error in failures]
        raise next((error for error in errors if isinstance(error, NeedsGrant)), _joined(errors))
    alone = Message.of("It is a credential. Read it alone, so that the user is asked.")
    return list(texts.values()), [
        Unread(mask(name[:100]), error.code, alone if type(error) is NeedsGrant else error.message)
        for name, error in failures
    ]


def _joined(errors: list[CardkeepError]) -> CardkeepError:
    reasons = " ".join(dict.fromkeys(map(str, errors)))
    return type(errors[0]).saying(Message.of("{reason}.", reason=reasons.removesuffix(".")))


def _shares(lengths: list[int], room: int) -> list[int]:
    """Equal shares of the room, where what a short text leaves over goes to the longer ones."""
    shares = [0] * len(lengths)
    for done, number in enumerate(sorted(range(len(lengths)), key=lengths.__getitem__)):
        shares[number] = min(lengths[number], max(room // (len(lengths) - done), _SMALLEST_SHARE))
        room -= shares[number]
    return shares


def _as_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=str).decode()


class _Text:
    """The body or section that a name stands for. It counts as read only once a page is shown."""

    def __init__(self, access: Access, name: str, request: Read, longest_list: int) -> None:
        if ExchangeAddress.parse(name):
            raise Invalid("It is a past conversation. Read it alone.")
        path, address = find_address(access, name)
        note = access.load_to_show(path)
        if access.is_agent and access.layout.is_generated(note.path):
            note = as_of_now(access, note)
        self._access, self.note, self._masker = access, note, access.masker(note)
        self.section = request.section.strip() or address.section
        self.text = self._masker.body if access.is_agent else note.body
        if self.section:
            if not (span := find_section(self.text, self.section)):
                raise no_such_section(self.text)
            self.text = self.text[span.start : span.end]
        if request.offset and request.offset >= len(self.text):
            raise Invalid("offset is past the end, which is at {length}.", length=len(self.text))
        self._offset = request.offset
        self._line = 0 if self.section or request.offset else address.line
        self._card = card_without_text(access, note, self._masker, longest_list)
        self._card.warnings.extend(filter(None, [vault_mismatch(access, address)]))

    @property
    def overhead(self) -> int:
        """The characters that the card takes beside its text."""
        return len(_as_json(self._card))

    def shorten(self) -> bool:
        """Cut what stands beside the text to half of the reply's room. False if nothing changed."""

        def fits(card: Card) -> bool:
            return self._access.actor.room.share_taken_by(Reading(**asdict(card))) <= 0.5

        notice = Message.of("Long lists and properties are cut to fit.")
        if notice in self._card.warnings or fits(self._card):
            return False
        short = shortened(self._card, fits)
        self._card = replace(short, warnings=[*short.warnings, notice])
        return True

    @cached_property
    def _contents(self) -> tuple[list[ListedHeading], int]:
        return contents(self.text)

    def page(self, size: int, *, outline: bool = False) -> Card:
        access, note, length = self._access, self.note, len(self.text)
        every, left_out = self._contents if outline else ([], 0)
        headings = every[:: len(every) * _PAGE_PER_HEADING // max(size, 1) + 1]
        left_out += len(every) - len(headings)
        if access.is_agent:
            size -= sum(len(f"{each.heading} ({each.offset})\n") for each in headings)
        start = self._offset or (self._start_near_line(size) if length > size else 0)
        end = min(start + size, length)
        whole = not self.section and end - start == length
        return replace(
            self._card,
            version=note.version if whole else access.actor.version_of_part(note.version),
            body=self.text[start:end],
            offset=start,
            length=length,
            next_offset=end if end < length else None,
            outline=headings,
            headings_left_out=left_out,
            frontmatter=note.lf_text[: note.head.end]
            if whole and _shows_head(access, note)
            else "",
        )

    def show(self, card: Card) -> None:
        """Count a page as read."""
        access, note = self._access, self.note
        start, end = card.offset, card.offset + len(card.body)
        if self.section:
            span = find_section(note.prose, self.section) if self._masker.found else None
            raw = note.prose[span.start : span.end] if span else self.text
            access.actor.saw_section(raw, start, end, card.length)
        else:
            access.actor.saw_page(note.version, start, end, card.length)
        access.record_read("read", note.path)

    def _start_near_line(self, size: int) -> int:
        """Where a page starts so that it shows a hit's line, and a little of what is above it."""
        body = self.note.body
        above = body[: start_of_line(body, self._line - self.note.body_line)]
        # A mask or a placeholder may stand for many lines.
        at = start_of_line(self.text, self._masker.field(without_data(above)).count("\n"))
        if line_end(self.text, at) < size * 3 // 4:
            return 0
        return min(line_end(self.text, max(at - min(_LEAD_IN, size // 4), 0)) + 1, at)


_Loader = Callable[[str, int], _Text]


def _shows_head(access: Access, note: Note) -> bool:
    return not access.is_agent and note.head.readable  # Broken properties are part of the body.


def unread_conflict(access: Access, note: Note, section: str = "") -> Conflict:
    """Build the error for replacing text that the agent has not read.

    It includes as much of that text as the host passes on, which counts as read.
    """
    if not access.is_agent:
        return Conflict("{path} has changed since that version.", path=note.path)
    share_of = access.actor.room.share_taken_by_refusal
    if share_of(note.path + note.prose[:_SMALLEST_PAGE] * 2) > 1:
        return Conflict("You have not seen {path} as it is now. Read it first.", path=note.path)
    room = Room(share_taken_by=lambda card: share_of(note.path + card.body))
    card = _read(access, Read(path=note.path, section=section), room)
    if card.next_offset:
        return Conflict(
            "You have not seen all of {path} as it is now (version {version}). Read the rest with "
            "memory_read from offset {offset}, then try again. It begins:\n{text}",
            path=note.path,
            version=card.version,
            offset=card.next_offset,
            text=card.body,
        )
    return Conflict(
        "You have not seen {path} as it is now. Redo your change on this text, and send it with "
        "version {version}:\n{text}",
        path=note.path,
        version=card.version,
        text=card.body,
    )
