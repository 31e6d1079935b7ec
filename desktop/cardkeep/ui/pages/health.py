"""How the vault is doing, and what needs mending."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QLocale, QTimer

from cardkeep.core.requests import AllowSecret
from cardkeep.curation.health import HealthFinding, Report, fix, report, similar_pairs
from cardkeep.operations.allow_secret import allow_secret
from cardkeep.ui.dialogs.comparing import compare_files
from cardkeep.ui.pages.page import Page
from cardkeep.ui.parts.basics import ElidedLabel, button, choices, column, label, panel, row
from cardkeep.ui.parts.charts import MOST_ROWS, Chart
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.words import dotted, say, tr

_MOST_ROWS = 1000
_COMPARING_SECONDS = 0.3


def _kind_names() -> dict[str, str]:
    return {
        "copy": tr("Conflict copies"),
        "secret": tr("Secrets"),
        "unreadable": tr("Unreadable notes"),
        "skipped": tr("Skipped"),
        "dead": tr("Dead links"),
        "indirect": tr("Links that Obsidian cannot follow"),
        "duplicate": tr("Duplicates"),
        "similar": tr("Similar cards"),
        "oversized": tr("Oversized cards"),
        "lint": tr("Layout rules"),
    }


def _remedy(finding: HealthFinding) -> str:
    if finding.kind in ("copy", "duplicate", "similar"):
        return tr("Compare…")
    return {
        "restore": tr("Restore the linked card"),
        "create": tr("Create the linked card"),
        "relink": tr("Link by file name"),
        "guard": tr("Move to credentials"),
        "complete": tr("Fill in what is missing"),
        "redate": tr("Set updated to today"),
        "refile": tr("Set domain to the folder"),
    }.get(finding.fix or "", "")


class HealthPage(Page):
    """The page with the vault's charts, its problems, and their fixes."""

    name = "health"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found: list[HealthFinding] = []
        self._similar: list[HealthFinding] = []
        self.by_kind = Chart(tr("Cards by kind"), upright=False)
        self.by_month = Chart(tr("New cards by month"), upright=True)
        charts = row(gap=12)
        for chart in (self.by_kind, self.by_month):
            caption = label(chart.accessibleName(), "heading")
            charts.addWidget(panel(column(caption, chart, margin=12, gap=4), "box"), 1)
        self.kinds = choices(tr("Show"), {"": tr("All findings"), **_kind_names()})
        self.kinds.setMinimumWidth(270)
        self._progress = ElidedLabel(look="muted")
        self.list = RowList[HealthFinding](tr("All findings"), tr("Checking…"))
        self.open_button = button(tr("Open card"), self._open)
        self.fix_button = button("", self._fix, "primary")
        self.allow_button = button(tr("Not a secret"), self._allow)
        actions = self.open_button, self.allow_button, self.fix_button
        bar = row(self.kinds, self._progress, *actions, grow=self._progress)
        self.lay_out(charts, bar, self.list, grow=self.list)
        self.kinds.currentIndexChanged.connect(lambda _: self._fill())
        self.list.chosen.connect(self._show_remedy)
        self.list.opened.connect(self._open)
        session.meaning_changed.connect(self._compare)
        self._show_remedy()

    @staticmethod
    def title() -> str:
        return tr("Health")

    def refresh(self) -> None:
        if self.session.state.indexing:  # A partial index would report false dead links.
            self._progress.setText(tr("Reading the vault…"))
        else:
            self.session.read(self, report, self._show, lane="slow", key="report")
            self._compare()

    def _compare(self) -> None:
        advance = partial(similar_pairs, seconds=_COMPARING_SECONDS)
        if self.isVisible() and not self.session.state.indexing:
            self.session.read(self, advance, lambda r: self._compared(*r), lane="slow", key="alike")

    def _compared(self, found: list[HealthFinding], left: int) -> None:
        self._progress.setText(tr("Comparing cards: {count} to go", count=left) if left else "")
        if found != self._similar:
            self._similar = found
            self._fill()
        if left:
            QTimer.singleShot(100, self, self._compare)

    def _show(self, found: Report) -> None:
        kinds = [(name or tr("Top level"), count) for name, count in found.kinds]
        if len(kinds) > MOST_ROWS:
            kinds[MOST_ROWS - 1 :] = [(tr("Others"), sum(n for _, n in kinds[MOST_ROWS - 1 :]))]
        self.by_kind.present(kinds)
        name_of = partial(QLocale().standaloneMonthName, format=QLocale.FormatType.ShortFormat)
        self.by_month.present([(name_of(int(month[5:])), count) for month, count in found.months])
        self._found = found.findings
        self.list.placeholder = tr("Nothing to mend here.")
        self._fill()

    def _fill(self) -> None:
        names, everything = _kind_names(), self._found + self._similar
        counts = Counter[str](finding.kind for finding in everything)
        self.kinds.setItemText(0, f"{tr('All findings')} ({len(everything)})")
        for number, (kind, name) in enumerate(names.items(), 1):
            self.kinds.setItemText(number, f"{name} ({counts[kind]})")
        wanted = [kind for kind in names if self.kinds.currentData() in ("", kind)]
        shown = [f for kind in wanted for f in everything if f.kind == kind][:_MOST_ROWS]
        self.list.fill([Row(f, f, f.path, dotted(names[f.kind], say(f.detail))) for f in shown])
        if not self.list.selected:
            self.list.choose(0)
        self._show_remedy()

    def _show_remedy(self) -> None:
        remedy = "".join(map(_remedy, self.list.selected))
        self.fix_button.setText(remedy)
        self.fix_button.setVisible(bool(remedy))
        self.allow_button.setVisible(any(f.kind == "secret" for f in self.list.selected))
        self.open_button.setEnabled(bool(self.list.selected))

    def _open(self) -> None:
        for finding in self.list.selected:
            self.session.card_requested.emit(finding.path)

    def _allow(self) -> None:
        session, done = self.session, tr("Agents now see this note unmasked.")
        for finding in self.list.selected:
            allow = partial(allow_secret, request=AllowSecret(finding.path))
            session.write(self, allow, lambda _: session.tell(done))

    def _fix(self) -> None:
        session, done = self.session, tr("Fixed. Activity can undo it.")
        for finding in self.list.selected:
            if finding.fix:
                session.write(self, partial(fix, finding=finding), lambda _: session.tell(done))
            else:
                compare_files(
                    session, self, finding.other, finding.path, copy=finding.kind == "copy"
                )
