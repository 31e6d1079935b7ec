"""A form for a note's properties, shown above the frontmatter that it edits."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from cardkeep.core.arguments import day_argument
from cardkeep.core.indexed_layout.dialect import STATUSES
from cardkeep.errors import CardkeepError
from cardkeep.notes.edit import with_properties
from cardkeep.notes.note import DEFAULT_STATUS, Note, parse_note
from cardkeep.notes.values import as_list, as_tags
from cardkeep.ui.editor.text_box import TextBox
from cardkeep.ui.parts.basics import (
    ElidedLabel,
    button,
    choices,
    column,
    label,
    monospaced,
    row,
    styled,
)
from cardkeep.ui.theme import icon
from cardkeep.ui.words import dotted, say, tr

_LISTS: dict[str, Callable[[object], tuple[str, ...]]] = {
    "tags": as_tags,
    "keywords": as_list,
    "aliases": as_list,
}


class PropertyForm(QWidget):
    """The editor of a note's frontmatter. Only the property that is edited is rewritten."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._path = ""
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.fields: dict[str, QLineEdit] = {}
        for key, name, hint in (
            ("summary", tr("Summary"), tr("One line that says what the card holds")),
            ("tags", tr("Tags"), tr("Separated by commas")),
            ("keywords", tr("Keywords"), tr("Words that remind an agent of this card")),
            ("aliases", tr("Aliases"), tr("Other names, separated by commas")),
            ("project", tr("Project"), tr("Left empty, all projects see it")),
            ("expires", tr("Holds until"), tr("The last day on which it is true: YYYY-MM-DD")),
        ):
            self.fields[key] = styled(QLineEdit(placeholderText=hint), name=name)
            setter = self._set_or_remove if key in ("project", "expires") else self._set_text
            self.fields[key].textEdited.connect(partial(setter, key))
            self.fields[key].editingFinished.connect(self._end_typing)
            self._form.addRow(name, self.fields[key])
        levels = {"": tr("Not set")} | {str(level): "★" * level for level in range(1, 6)}
        self.importance = choices(tr("Importance"), levels)
        self.importance.activated.connect(self._set_importance)
        self.status = styled(QComboBox(), name=tr("Status"))
        self.status.activated.connect(
            lambda: self._set("status", self.status.currentData() or None)
        )
        pair = row(self.importance, label(tr("Status"), wrap=False), self.status, None, gap=12)
        self._form.addRow(tr("Importance"), pair)
        self.always = QCheckBox(tr("Give this card to every conversation"))
        self.always.clicked.connect(lambda checked: self._set("defaultopen", checked or None))
        self._form.addRow("", self.always)
        self._problem = label(look="error")
        self.source = styled(TextBox(tr("Properties as written")), "box")
        monospaced(self.source)
        self.source.setFixedHeight(160)
        self.source.edited.connect(self._source_edited)
        caption = label(tr("Properties as written"), "small")
        self.setLayout(column(self._form, self._problem, caption, self.source))
        self._locked = False
        self._before: dict[str, Note] = {}
        """The frontmatter as it was before typing in a field began, under that field's key."""
        self._show()

    @property
    def head(self) -> str:
        return self.source.text()

    def load(self, path: str, head: str, *, locked: bool) -> None:
        if (path, head, locked) != (self._path, self.head, self._locked):
            self._path, self._locked = path, locked
            self.source.load(head, locked=locked)
            self._show()

    @property
    def gist(self) -> str:
        """The tags, and in an own note the names of its other properties."""
        note = self._note()
        tags = "  ".join(f"#{tag}" for tag in as_tags(note.value("tags"))[:10])
        names = [] if note.is_marked_memory else [key for key in note.properties if key != "tags"]
        return dotted(tags, ", ".join(names[:10]))

    def _note(self) -> Note:
        return parse_note(self.head.encode(errors="replace"), self._path)

    def _show(self) -> None:
        note, self._before = self._note(), {}
        self._complain(say(note.problem.message) if note.problem else "")
        expires = note.expires or note.prop("expires")
        texts = {"summary": note.summary, "project": note.project, "expires": expires}
        # In an own note, a property of that name is the person's, and limits nothing.
        self._form.setRowVisible(self.fields["project"], note.is_marked_memory)
        for key, field in self.fields.items():
            field.setText(", ".join(_LISTS[key](note.value(key))) if key in _LISTS else texts[key])
            field.setCursorPosition(0)
        self.importance.setCurrentIndex(note.importance if note.prop("importance") else 0)
        names = {
            "": tr("Not set"),
            DEFAULT_STATUS: tr("Approved"),
            "active": tr("Active"),
            "draft": tr("Draft"),
            "superseded": tr("Superseded"),
            "archived": tr("Archived"),
        }
        self.status.clear()
        for status in dict.fromkeys(("", DEFAULT_STATUS, *STATUSES, note.prop("status"))):
            self.status.addItem(names.get(status, status[:30]), status)
        self.status.setCurrentIndex(self.status.findData(note.prop("status")))
        self.always.setChecked(note.default_open)
        others = self.importance, self.status, self.always
        for control in (*self.fields.values(), *others):
            control.setEnabled(not (note.problem or self._locked))

    def _source_edited(self) -> None:
        self._show()
        self.edited.emit()

    def _end_typing(self) -> None:
        self._before = {}

    def _before_typing(self, key: str) -> Note:
        """Each keystroke edits this frontmatter afresh, so that partial values leave no trace."""
        self._before = {key: self._before.get(key) or self._note()}
        return self._before[key]

    def _set_text(self, key: str, text: str) -> None:
        note = self._before_typing(key)
        value: object = text.strip()
        if key in _LISTS:
            # An item that holds a comma stays one item for as long as it is not edited.
            kept = [item for item in _LISTS[key](note.value(key)) if len(as_list(item)) > 1]
            for number, item in enumerate(kept):
                text = text.replace(item, f"\ue000{number}")
            marks = {f"\ue000{number}": item for number, item in enumerate(kept)}
            value = [marks.get(item, item) for item in _LISTS[key](text)]
        elif note.value("summary") is None and note.value("description") is not None:
            key = "description"
        self._set(key, value if value or note.value(key) is not None else None, note)

    def _set_or_remove(self, key: str, text: str) -> None:
        note = self._before_typing(key)
        try:
            day = day_argument(key, text) if key == "expires" else None
        except CardkeepError:
            self.source.load(note.lf_text, keep_place=True)
            self.edited.emit()
            self._complain(tr("That is no day yet. Write it as YYYY-MM-DD."))
        else:
            self._set(key, day.isoformat() if day else " ".join(text.split()) or None, note)

    def _set_importance(self, level: int) -> None:
        self._set("importance", level or None)

    def _set(self, key: str, value: object, note: Note | None = None) -> None:
        if not note:
            self._end_typing()
        try:
            head = with_properties(note or self._note(), {key: value}).lf_text
        except CardkeepError as error:
            self._complain(say(error.message))
        else:
            self._complain("")
            self.source.load(head, keep_place=True)
            self.edited.emit()

    def _complain(self, text: str) -> None:
        self._problem.setText(text)
        self._problem.setVisible(bool(text))


class PropertyFold(QWidget):
    """The form behind a line that unfolds it, and that hints at what it holds."""

    def __init__(self) -> None:
        super().__init__()
        self.form, self._gist = PropertyForm(), ElidedLabel(look="small")
        self.switch = button(tr("Properties"), self._show, "fold")
        self.switch.setCheckable(True)
        self.switch.setIconSize(QSize(12, 12))
        self.setLayout(column(row(self.switch, self._gist, grow=self._gist), self.form))
        self.form.edited.connect(self._show)
        self._show()

    def load(self, path: str, head: str, *, locked: bool) -> None:
        self.form.load(path, head, locked=locked)
        self._show()

    def _show(self) -> None:
        self.switch.setIcon(icon("down" if self.switch.isChecked() else "right"))
        self.form.setVisible(self.switch.isChecked())
        self._gist.setText(self.form.gist)
