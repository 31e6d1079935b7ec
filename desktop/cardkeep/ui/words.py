"""The window's words, in the person's language.

packaging/translations.py collects the literal texts given to `tr` and `counted`.
"""

import time
from collections.abc import Sequence

from PySide6.QtCore import QCoreApplication, QDateTime, QLibraryInfo, QLocale, QTranslator

from cardkeep.core.hosts import host_called
from cardkeep.errors import Message
from cardkeep.system.resource_files import resource

CONTEXT = "Cardkeep"


def tr(template: str, /, **facts: object) -> str:
    """Translate a template and fill in its placeholders."""
    return QCoreApplication.translate(CONTEXT, template).format_map(facts)


def counted(one: str, many: str, count: int, /, **facts: object) -> str:
    """Translate the singular or the plural template, as `count` requires, and fill it in."""
    return tr(one if count == 1 else many, count=f"{count:,}", **facts)


def say(message: Message) -> str:
    """Translate a message from the core, including the `kind` of secret that it may name."""
    kinds = {
        "password": tr("password"),
        "key or token": tr("key or token"),
        "API key": tr("API key"),
        "private key": tr("private key"),
    }
    facts = dict(message.facts)
    if facts.get("kind") in kinds:
        facts["kind"] = kinds[str(facts["kind"])]
    return tr(message.template, **facts)


def language_for(setting: str) -> str:
    if setting != "system":
        return setting
    return "zh_CN" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"


def speak(setting: str) -> None:
    """Set the language for all text that is translated from now on."""
    app = QCoreApplication.instance()
    assert app
    for old in app.findChildren(QTranslator):
        app.removeTranslator(old)
        old.setParent(None)
    language = language_for(setting)
    system = QLocale.system()
    QLocale.setDefault(system if system.name().startswith(language) else QLocale(language))
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name, folder in (("qtbase", qt_folder), ("cardkeep", str(resource("i18n")))):
        translator = QTranslator(app)
        if translator.load(f"{name}_{language}", folder):
            app.installTranslator(translator)


def ago(moment: float) -> str:
    minutes = int(time.time() - moment) // 60
    if -1 <= minutes < 1:
        return tr("just now")
    if 0 < minutes < 60:
        return tr("{count} min ago", count=minutes)
    if 0 < minutes < 24 * 60:
        return tr("{count} h ago", count=minutes // 60)
    if 0 < minutes < 7 * 24 * 60:
        return counted("{count} day ago", "{count} days ago", minutes // (24 * 60))
    return QDateTime.fromSecsSinceEpoch(int(moment)).toString("yyyy-MM-dd")


def clock(moment: float) -> str:
    then = QDateTime.fromSecsSinceEpoch(int(moment))
    today = then.date() == QDateTime.currentDateTime().date()
    return then.toString("HH:mm:ss" if today else "yyyy-MM-dd HH:mm")


def day(moment: float) -> str:
    """A heading for the day of a moment: Today, Yesterday, a weekday, or the date."""
    date = QDateTime.fromSecsSinceEpoch(int(moment)).date()
    age = date.daysTo(QDateTime.currentDateTime().date())
    if age in (0, 1):
        return tr("Yesterday") if age else tr("Today")
    if 1 < age < 7:
        return QLocale().dayName(date.dayOfWeek())
    return QLocale().toString(date, tr("d MMMM yyyy"))


def hour(moment: float) -> str:
    """The time of day, for a row under a day's heading."""
    return QDateTime.fromSecsSinceEpoch(int(moment)).toString("HH:mm")


def who(client: str) -> str:
    """The name to show for whoever made a change: "You", or "Claude Code" for claude-code."""
    names = {"person": tr("You"), "editor": tr("Another editor"), "sync": tr("Sync")}
    return names.get(client) or host_called(client).name or client


def by(*clients: str) -> str:
    """Whoever made some changes, as named within a sentence."""
    names = {"person": tr("you"), "editor": tr("another editor"), "sync": tr("another computer")}
    return ", ".join(names.get(client) or who(client) for client in clients)


def action_name(action: str) -> str:
    return {
        "save": tr("Saved"),
        "write": tr("Wrote"),
        "update": tr("Updated"),
        "rewrite": tr("Changed, with your approval"),
        "edit": tr("Edited"),
        "new": tr("Created"),
        "copy": tr("Saved a copy"),
        "rename": tr("Renamed"),
        "move": tr("Moved"),
        "link": tr("Linked"),
        "unlink": tr("Unlinked"),
        "pin": tr("Pinned"),
        "unpin": tr("Unpinned"),
        "replace": tr("Marked as replaced"),
        "revive": tr("Made current again"),
        "trash": tr("Moved to trash"),
        "erase": tr("Erased"),
        "restore": tr("Restored"),
        "undo": tr("Undid a change"),
        "image": tr("Added an image"),
        "index": tr("Rebuilt the index files"),
        "import": tr("Imported"),
        "sync": tr("Received"),
        "fix": tr("Fixed"),
        "rescue": tr("Hand edit rescued"),
        "set aside": tr("Unsaved text set aside"),
        "read": tr("Read"),
        "search": tr("Searched"),
        "refused": tr("Refused"),
        "context": tr("Given as context"),
    }.get(action, action)


def relation_name(reading: str) -> str:
    return {
        "related": tr("related"),
        "causes": tr("causes"),
        "caused_by": tr("caused by"),
        "explains": tr("explains"),
        "explained_by": tr("explained by"),
        "part_of": tr("part of"),
        "has_part": tr("has part"),
        "contradicts": tr("contradicts"),
    }.get(reading, reading)


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB" if size >= 1e7 else f"{size / 1e6:.1f} MB"


def abridged(texts: Sequence[str], separator: str = ", ", most: int = 3) -> str:
    """Join the first `most` texts, and say how many more there are."""
    shown = list(texts[:most])
    if len(texts) > most:
        shown.append(tr("and {count} more", count=len(texts) - most))
    return separator.join(shown)


def dotted(*parts: str) -> str:
    """Join the non-empty parts with middle dots."""
    return " · ".join(filter(None, parts))
