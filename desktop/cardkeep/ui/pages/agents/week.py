"""An agent's reads, writes and tokens in the last week."""

from PySide6.QtWidgets import QWidget

from cardkeep.curation.usage import BYTES_PER_TOKEN, DAYS, UNUSED, Usage, weekly_usage
from cardkeep.ui.parts.basics import column, label, panel, row, section
from cardkeep.ui.session import Session
from cardkeep.ui.words import counted, dotted, tr


def _roughly(tokens: int) -> str:
    """To two significant digits, which is all that the estimate is good for."""
    return f"{round(tokens, min(2 - len(str(tokens)), 0)):,}"


class WeekPanel(QWidget):
    """Four figures, and a line that says what the tokens went on and how they are estimated."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._agent = self._vault = ""
        names = {
            "searches": tr("Searches"),
            "reads": tr("Cards read"),
            "writes": tr("Writes"),
            "tokens": tr("Tokens, estimated"),
        }
        self.figures = {key: label("–", "title", wrap=False) for key in names}
        tiles = row(margin=16, gap=16)
        for key, name in names.items():
            tiles.addLayout(column(self.figures[key], label(name, "small", wrap=False), gap=0), 1)
        self._refused, self.note = label(look="small", wrap=False), label(look="small")
        parts = panel(tiles, "well"), self.note
        self.setLayout(section(tr("The last 7 days"), *parts, tools=[self._refused]))

    def present(self, agent: str, vault: str) -> None:
        """Show the week of an agent's id or name, in `vault` or else in the one on show."""
        if (agent, vault) != (self._agent, self._vault):
            self._agent, self._vault = agent, vault
            self._blank()

        def show(usage: dict[str, Usage]) -> None:
            if vault == self._vault:
                self._show(usage.get(self._agent, UNUSED))

        read = self._session.read
        read(self, weekly_usage, show, self._blank, lane="slow", key="week", vault=vault)

    def _blank(self, _: object = None) -> None:
        for figure in self.figures.values():
            figure.setText("–")
        self._refused.clear()

    def _show(self, usage: Usage) -> None:
        total = sum(usage.tokens.values())
        for key in ("searches", "reads", "writes"):
            self.figures[key].setText(f"{getattr(usage, key):,}")
        self.figures["tokens"].setText(f"≈ {_roughly(total)}" if total else "0")
        refused = counted("{count} call refused", "{count} calls refused", usage.refusals)
        self._refused.setText(refused if usage.refusals else "")
        parts = dotted(
            tr("Tools and rules {count}", count=_roughly(usage.tokens["tools"])),
            tr("Context {count}", count=_roughly(usage.tokens["context"])),
            tr("Calls and results {count}", count=_roughly(usage.tokens["calls"])),
        )
        method = tr(
            "Estimated at {count} bytes a token, counting each text once. A provider may bill it "
            "again at every turn.",
            count=BYTES_PER_TOKEN,
        )
        days = self._session.state.settings.history_days
        short = tr("Days of history is {count}, so these figures are incomplete.", count=days)
        lines = (parts if total else "", method, short if days < DAYS else "")
        self.note.setText("\n".join(filter(None, lines)))
