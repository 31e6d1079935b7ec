"""The cards and conversations around the open card, each in a sentence."""

from html import escape

from PySide6.QtWidgets import QWidget

from cardkeep.conversations.records import Conversation, ExchangeAddress
from cardkeep.curation.rendering import card_address
from cardkeep.curation.showing import MENTIONS, Neighbour
from cardkeep.curation.standing import CardStanding
from cardkeep.notes.links import RELATED
from cardkeep.ui.parts.basics import button, column, label, row, rule
from cardkeep.ui.parts.preview import PAGE_LINK, HtmlView
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr, who

_FIRST, _MORE = 12, 100


class Links(QWidget):
    """The foot of a card's text. It is hidden while it has nothing to say."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.view = HtmlView(session, tr("Links"))
        self._sentences: list[str] = []
        self._shown = _FIRST
        self._more = button("", self._show_more, "link")
        heading = label(tr("Links"), "section")
        self.setLayout(column(column(rule(), heading, gap=16), self.view, row(self._more, None)))
        self.clear()

    def clear(self) -> None:
        self._sentences, self._shown = [], _FIRST
        self._show()

    def present(self, standing: CardStanding, around: list[Neighbour]) -> None:
        replaced = [_name(old.title, old.path) for old in standing.replaced]
        self._sentences = [tr("This card replaced {card}.", card=name) for name in replaced]
        self._sentences += [_origin(*saver) for saver in standing.conversations]
        self._sentences += map(_sentence, around)
        self._show()

    def _show_more(self) -> None:
        self._shown += _MORE
        self._show()

    def _show(self) -> None:
        shown, rest = self._sentences[: self._shown], len(self._sentences) - self._shown
        self.view.show_html("".join(f'<p class="close">{sentence}</p>' for sentence in shown))
        self._more.setText(tr("and {count} more", count=f"{rest:,}"))
        self._more.setVisible(rest > 0)
        self.setHidden(not shown)


def _name(title: str, path: str | None) -> str:
    words = escape(" ".join(title[:200].split()))
    return f'<a href="{card_address(path)}">{words}</a>' if path else f"“{words}”"


def _origin(conversation: Conversation, address: ExchangeAddress) -> str:
    title = escape(conversation.title[:100]) or tr("Untitled")
    link = f'<a href="{PAGE_LINK}memory/conversations/{address}">{title}</a>'
    agent = escape(who(conversation.client))
    return tr("{agent} wrote here in the conversation {title}", agent=agent, title=link)


def _sentence(other: Neighbour) -> str:
    card, kind = _name(other.title, other.path), escape(other.type[:40])
    outgoing, incoming = {
        "causes": (
            tr("This card causes {card}.", card=card),
            tr("{card} causes this card.", card=card),
        ),
        "explains": (
            tr("This card explains {card}.", card=card),
            tr("{card} explains this card.", card=card),
        ),
        "part_of": (
            tr("This card is part of {card}.", card=card),
            tr("{card} is part of this card.", card=card),
        ),
        MENTIONS: (
            tr("This card mentions {card}.", card=card),
            tr("{card} mentions this card.", card=card),
        ),
        "contradicts": (tr("This card contradicts {card}.", card=card),) * 2,
        RELATED: (tr("This card is related to {card}.", card=card),) * 2,
    }.get(other.type, ("", ""))
    sentence = incoming if other.incoming else outgoing
    if other.incoming is None or not sentence:
        sentence = tr("This card is linked with {card} as “{type}”.", card=card, type=kind)
    if not other.is_current:
        state = tr("(no longer current)") if other.path else tr("(no such card)")
        sentence += f' <span class="stamp">{state}</span>'
    remark = escape(other.remark[:200])
    return f'{sentence}<br><span class="stamp">{remark}</span>' if remark else sentence
