from PySide6.QtCore import Qt

from cardkeep.ui import shell
from tests.support.systems import as_on
from tests.support.window import offscreen_remarks

pytestmark = offscreen_remarks


def test_a_click_in_the_dock_brings_the_window_back_and_mere_activation_does_not(app, qapp):
    app.start().window.hide()
    with as_on("darwin", shell):
        qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationInactive)
        qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
        assert not app.window.isVisible()
        qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    assert app.window.isVisible()
