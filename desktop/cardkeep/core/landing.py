"""Where a save lands: on which card, or at which new path."""

import os
import posixpath
from typing import Literal, NamedTuple

from cardkeep.core.access import Access
from cardkeep.core.card_paths import (
    folder_for,
    free_path,
    names_subfolder,
    project_stem,
    stem_in_project,
    usable_path,
)
from cardkeep.core.daily_note import daily_path, means_today
from cardkeep.core.lookup import only, titled, without_replaced
from cardkeep.errors import Invalid, OutsideVault
from cardkeep.notes.names import file_stem, fold, has_md, in_credentials, stem_of, with_md
from cardkeep.search.catalog import Entry


class Landing(NamedTuple):
    """The path that a save writes, and what a new note there is."""

    path: str
    title: str
    makes: Literal["memory", "plain note", "daily note"] = "memory"


def landing(access: Access, title: str, kind: str) -> Landing:
    if means_today(access, title):
        path = daily_path(access)
        access.check_is_card(path)
        return Landing(path, stem_of(path), "daily note")
    if "/" in title and has_md(title) and "://" not in title:
        path = usable_path(access, access.folder.relative(title))
        _check_project(access, access.catalog.get(path))
        return Landing(path, stem_of(path), "plain note")
    if named := _named_path(access, title):
        return Landing(named, stem_of(named))
    folder = folder_for(access, kind)
    if cards := _appended_to(access, title, folder, anywhere=not names_subfolder(access, kind)):
        return Landing(only(title, cards).path, title)
    project = new_scope(access, f"{folder}/").get("project", "")
    stem = stem_in_project(access, title, project)
    if access.folder.has_stand_in(offloaded := posixpath.join(folder, f"{stem}.md")):
        return Landing(offloaded, title)
    return Landing(free_path(access, folder, stem), title)


def new_scope(access: Access, path: str) -> dict[str, str]:
    """The properties that tie a new memory at this path to a project.

    What is about the user holds in every project. The person's own card gets one only by name.
    """
    place = access.workplace
    is_personal = access.layout.is_about_user(path) or not access.is_agent
    if not place.project or (is_personal and place.named is None):
        return {}
    is_here = place.repository and place.project == place.detected
    return {"project": place.project} | ({"repository": place.repository} if is_here else {})


def _named_path(access: Access, title: str) -> str | None:
    """The path that a title without `.md` is: a card's, or an absolute one in the vault."""
    if "/" not in title and "\\" not in title:
        return None
    try:
        path = with_md(access.folder.relative(title))
    except OutsideVault:
        return None
    twins = [entry for entry in access.catalog.twins(path) if access.visible(entry)]
    if not twins and not os.path.isabs(title):
        return None
    name = f"{file_stem(stem_of(path))}.md"
    _check_project(access, twins[0] if twins else None)
    path = twins[0].path if twins else posixpath.join(posixpath.dirname(path), name)
    access.check_place(path)
    access.check_is_card(path)
    return path


def _check_project(access: Access, card: Entry | None) -> None:
    if card and access.is_agent and access.is_foreign(card):
        raise Invalid(
            "{path} belongs to the project {project}. Save under a title, or name that project.",
            path=card.path,
            project=card.project,
        )


def _filed_as(access: Access, name: str) -> list[Entry]:
    """The memories whose file has this name because it adds their project to their title."""
    return [
        entry
        for entry in access.catalog.named(fold(name))
        if entry.project and entry.is_live and access.visible(entry)
        if fold(stem_of(entry.path)) == fold(name) == fold(project_stem(entry.title, entry.project))
    ]


def _appended_to(access: Access, title: str, folder: str, *, anywhere: bool) -> list[Entry]:
    """The best candidates among the cards of that title: none, one, or several as good."""
    namesakes = titled(access, title, any_case=True) or _filed_as(access, title)
    if in_credentials(f"{folder}/"):
        # Text meant for a credential note must not land in an ordinary one of the same title.
        namesakes = [entry for entry in namesakes if entry.credential]
    in_scope = without_replaced(access, [e for e in namesakes if not access.is_foreign(e)])
    if access.is_agent or access.workplace.named is not None:
        namesakes = in_scope
    fitting = (e for e in in_scope if anywhere or posixpath.dirname(e.path) == folder)
    namesakes = [e for e in fitting if e.project and e.is_live] or in_scope or namesakes
    here = [entry for entry in namesakes if posixpath.dirname(entry.path) == folder]
    elsewhere = [entry for entry in namesakes if entry.is_live]
    if access.is_agent:
        elsewhere = list(filter(access.is_memory, elsewhere)) if anywhere else []
    below = [entry for entry in elsewhere if entry.path.startswith(f"{folder}/")]
    best = [entry for entry in here if entry.is_live] or below or elsewhere or here
    return [entry for entry in best if entry.title == title] or best
