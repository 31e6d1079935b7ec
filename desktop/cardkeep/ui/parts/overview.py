"""Memory in figures: a few counts, and the charts."""

from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QFrame, QWidget

from cardkeep.curation.browsing import MemoryCounts
from cardkeep.ui.parts.basics import column, label, panel, row, scrolling
from cardkeep.ui.parts.charts import MOST_ROWS, Chart
from cardkeep.ui.theme import PAGE_MARGINS
from cardkeep.ui.words import tr


class MemoryCharts(QWidget):
    """The view with the charts of memories by month, project and kind."""

    def __init__(self) -> None:
        super().__init__()
        self.by_month = Chart(tr("New memories by month"), upright=True)
        self.by_project = Chart(tr("By project"), upright=False)
        self.by_kind = Chart(tr("By kind"), upright=False)
        captions = tr("Memories"), tr("Projects"), tr("Pinned"), tr("Never used")
        self._figures = [label("0", "title", wrap=False) for _ in captions]
        figures, halves = row(gap=12), row(gap=12)
        for figure, caption in zip(self._figures, captions, strict=True):
            tile = column(figure, label(caption, "muted", wrap=False), margin=16, gap=0)
            figures.addWidget(panel(tile, "well"), 1)
        for chart in (self.by_project, self.by_kind):
            halves.addWidget(_boxed(chart), 1)
        title = label(tr("Overview"), "title")
        layout = column(title, figures, _boxed(self.by_month), halves, None, gap=12)
        layout.setContentsMargins(*PAGE_MARGINS)
        self.setLayout(column(scrolling(layout)))

    def present(self, counts: MemoryCounts) -> None:
        shelves = counts.shelves
        numbers = shelves["all"], len(counts.projects), shelves["pinned"], shelves["unused"]
        for figure, number in zip(self._figures, numbers, strict=True):
            figure.setText(f"{number:,}")
        name_of = partial(QLocale().standaloneMonthName, format=QLocale.FormatType.ShortFormat)
        self.by_month.present([(name_of(int(month[5:])), count) for month, count in counts.months])
        shared = shelves["all"] - sum(count for _, count in counts.projects)
        self.by_project.present(_largest([*counts.projects, (tr("No project"), shared)]))
        self.by_kind.present(_largest([(name or tr("Top level"), n) for name, n in counts.kinds]))


def _boxed(chart: Chart) -> QFrame:
    return panel(column(label(chart.accessibleName(), "strong"), chart, margin=16), "box")


def _largest(bars: list[tuple[str, int]]) -> list[tuple[str, int]]:
    bars = sorted((bar for bar in bars if bar[1]), key=lambda bar: -bar[1])
    if len(bars) > MOST_ROWS:
        bars[MOST_ROWS - 1 :] = [(tr("Others"), sum(n for _, n in bars[MOST_ROWS - 1 :]))]
    return bars
