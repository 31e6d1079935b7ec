"""A control for each type of setting."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import inspect
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QGridLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from cardkeep.ui.pages.setting_texts import Wording, value_names
from cardkeep.ui.parts.basics import ElidedLabel, button, clear, column, panel, row, styled, tool
from cardkeep.ui.words import tr, who

_LARGEST = 2**31 - 1
_WIDE = 288


def pick(parent: QWidget, start: str, then: Callable[[str], object], *, file: bool = False) -> None:
    """Open a folder or file chooser, and call `then` with the chosen path."""
    dialog = QFileDialog(parent, tr("Choose a file") if file else tr("Choose a folder"), start)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.AnyFile if file else QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, not file)
    dialog.fileSelected.connect(lambda path: then(os.path.normpath(path)))
    dialog.open()


def typed_path(field: QLineEdit) -> str:
    """The path in a field, with ~ expanded and the quotes of Windows' Copy as path removed."""
    return os.path.expanduser(field.text().strip().strip('"'))


class _Spinner(QSpinBox):
    entered = Signal(bool)
    """Enter was pressed. False if the text was no valid number."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the page must not change a setting.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        was_valid = self.hasAcceptableInput()
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit(was_valid)


class _DropDown(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Control(QWidget):
    """The input for one setting. It only reports an edit, and shows what it is given."""

    edited = Signal(object)

    def __init__(self, wording: Wording, field: QWidget) -> None:
        super().__init__()
        self.value: Any = None
        field.setAccessibleName(wording.name)
        field.setAccessibleDescription(wording.help)

    def present(self, value: Any) -> None:
        if value != self.value:  # Do not overwrite what is being typed.
            self.value = value
            self.revert()

    def revert(self) -> None:
        """Show `value` again."""
        raise NotImplementedError


class Switch(Control):
    """The control for a setting that is on or off."""

    def __init__(self, wording: Wording) -> None:
        self.field = styled(QCheckBox(), "switch")
        super().__init__(wording, self.field)
        self.field.clicked.connect(lambda checked: self.edited.emit(checked))
        self.setLayout(row(self.field))

    def revert(self) -> None:
        self.field.setChecked(self.value)


class Number(Control):
    """The control for a number. One that erases waits for Enter or Apply, not for the focus."""

    def __init__(self, wording: Wording, kind: inspect.IntType) -> None:
        self.field = field = _Spinner()
        super().__init__(wording, field)
        field.setRange(-_LARGEST if kind.ge is None else kind.ge, kind.le or _LARGEST)
        field.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        field.setKeyboardTracking(wording.erases)
        field.setFixedWidth(96)
        self.apply = button(tr("Apply"), self._report)
        self.setLayout(row(field, self.apply))
        self.apply.hide()
        if wording.erases:
            field.lineEdit().textChanged.connect(lambda _: self._offer_apply())
            field.valueChanged.connect(lambda _: self._offer_apply())
            field.entered.connect(lambda is_valid: self._report() if is_valid else self.revert())
        else:
            field.valueChanged.connect(lambda value: self.edited.emit(value))

    def revert(self) -> None:
        self.field.blockSignals(True)
        self.field.setValue(max(min(self.value, _LARGEST), -_LARGEST))
        self.field.blockSignals(False)
        self.apply.hide()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and self.field.keyboardTracking():
            self.revert()

    def _offer_apply(self) -> None:
        self.apply.setVisible(self.field.hasAcceptableInput() and self.field.value() != self.value)

    def _report(self) -> None:
        if self.field.value() != self.value:
            self.edited.emit(self.field.value())


class Choice(Control):
    """The control for one of a few words."""

    def __init__(self, wording: Wording, kind: inspect.LiteralType) -> None:
        self.field = field = _DropDown()
        super().__init__(wording, field)
        field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        field.setMinimumWidth(160)
        for value, name in value_names(kind.values).items():
            field.addItem(name, value)
        field.activated.connect(lambda: self.edited.emit(field.currentData()))
        self.setLayout(row(field))

    def revert(self) -> None:
        self.field.setCurrentIndex(self.field.findData(self.value))


class Text(Control):
    """The control for a line of text or a path."""

    def __init__(self, wording: Wording, vault: Callable[[], str]) -> None:
        self.field = QLineEdit()
        super().__init__(wording, self.field)
        self.field.editingFinished.connect(self._report)
        layout = row(self.field)
        if wording.picks:
            choose = partial(_pick_for, self, wording, vault, self.edited.emit)
            name = f"{tr('Choose…')} {wording.name}"
            layout.addWidget(styled(button(tr("Choose…"), choose), name=name))
        self.setLayout(layout)
        self.setFixedWidth(_WIDE)

    def revert(self) -> None:
        self.field.setText(self.value)
        self.field.setCursorPosition(0)

    def _report(self) -> None:
        if self.field.text() != self.value:
            self.edited.emit(self.field.text())


class Items(Control):
    """The control for a list of folders or names. `items` goes below its line."""

    name_wanted = Signal()

    def __init__(self, wording: Wording, vault: Callable[[], str]) -> None:
        self.field = button(tr("Add…"), self._ask)
        super().__init__(wording, self.field)
        self._wording, self._vault = wording, vault
        self._list = column(gap=4)
        self.items = panel(self._list)
        self.setLayout(row(self.field))

    def add(self, item: str) -> None:
        if item not in self.value:
            self.edited.emit((*self.value, item))

    def revert(self) -> None:
        clear(self._list)
        for item in self.value:
            remove = tool("close", tr("Remove {name}", name=item), partial(self._remove, item))
            line = row(text := ElidedLabel(item), remove, grow=text)
            line.setContentsMargins(12, 0, 4, 0)
            self._list.addWidget(panel(line, "well"))
        self.items.setVisible(bool(self.value))

    def _ask(self) -> None:
        if self._wording.picks == "name":
            self.name_wanted.emit()
        else:
            _pick_for(self, self._wording, self._vault, self.add)

    def _remove(self, item: str) -> None:
        self.field.setFocus()
        self.edited.emit(tuple(other for other in self.value if other != item))


class ClientTicks(Control):
    """The control for a set of clients, with a tick for each."""

    def __init__(self, wording: Wording, clients: tuple[str, ...], columns: int = 1) -> None:
        self.boxes = {client: QCheckBox(who(client)) for client in clients}
        self.field = self.boxes[clients[0]]
        super().__init__(wording, self.field)
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(8)
        for number, (client, box) in enumerate(self.boxes.items()):
            box.setAccessibleName(f"{wording.name} {who(client)}")
            box.setAccessibleDescription(wording.help)
            box.clicked.connect(lambda: self.edited.emit(self.ticked))
            self.grid.addWidget(box, *divmod(number, columns))

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(client for client, box in self.boxes.items() if box.isChecked())

    def revert(self) -> None:
        for client, box in self.boxes.items():
            box.setChecked(client in self.value)


def control_for(kind: inspect.Type, wording: Wording, vault: Callable[[], str]) -> Control:
    match kind:
        case inspect.BoolType():
            return Switch(wording)
        case inspect.IntType():
            return Number(wording, kind)
        case inspect.LiteralType():
            return Choice(wording, kind)
        case inspect.StrType():
            return Text(wording, vault)
        case inspect.VarTupleType(item_type=inspect.LiteralType(values=clients)):
            return ClientTicks(wording, tuple(map(str, clients)))
    return Items(wording, vault)


def _pick_for(
    parent: QWidget, wording: Wording, vault: Callable[[], str], then: Callable[[str], object]
) -> None:
    def picked(path: str) -> None:
        if wording.picks == "inside" and os.path.splitdrive(path)[0] == drive:
            path = os.path.relpath(path, root).replace(os.sep, "/")
        then(path)

    root = vault()
    drive = os.path.splitdrive(root)[0]
    pick(parent, root, picked, file=wording.picks == "file")
