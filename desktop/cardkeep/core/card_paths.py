"""Where a card goes: its kind's folder and a file name that is free."""

import posixpath
import re
from collections.abc import Iterable
from itertools import count

from cardkeep.core.access import Access
from cardkeep.core.indexed_layout.dialect import DOMAINS, INBOX
from cardkeep.errors import Invalid, Protected
from cardkeep.notes.names import file_stem, fold, is_instruction_file, slug, stem_of
from cardkeep.vault.folder import has_dot_part, is_under
from cardkeep.vault.layout import ASSETS, DEFAULT_KIND, STANDARD_KINDS, TRASH

CREDENTIALS = "credentials"
_OTHER_NAMES = {"profile": "01-User", "know": DEFAULT_KIND, "mistakecard": "08-Mistakes"}
_NUMBER = re.compile(r"(\d{1,4})-")
_DEEPEST = 9


def folder_for(access: Access, kind: str, *, own_note: bool = False) -> str:
    """The folder that a kind names, whether or not it exists yet.

    Kind folders lie in the memory folder. An `own_note` goes there only for a standard kind.
    """
    layout = access.layout
    base = spelled_folder(access, layout.memory_folder)
    if not kind.strip():
        return INBOX if layout.indexed else _spelled(access, base, DEFAULT_KIND)
    path = access.folder.relative(kind.strip())
    if path == ".":
        return base if access.is_agent and not own_note else ""
    parts = [part.strip() for part in path.split("/")]
    if has_dot_part("/".join(parts)) or fold(parts[0]) in (TRASH, ASSETS):
        raise Protected("{folder} holds no cards.", folder=path)
    if len(parts) > _DEEPEST:
        raise Invalid("Folders go at most {limit} levels deep.", limit=_DEEPEST)
    if base and is_under(path, (base,)):
        parts = parts[base.count("/") + 1 :]
    elif base and _means_the_root(access, parts[0], own_note=own_note):
        base = ""
    if not parts:
        return base
    top, *below = parts
    if layout.indexed:
        if fold(top) == CREDENTIALS:
            top, below = "me", parts
        elif fold(top) not in DOMAINS:
            return INBOX
        folder = _spelled(access, "", fold(top))
    else:
        folder = _kind_folder(access, base, top)
    for part in below:
        folder = _spelled(access, folder, part)
    return folder


def names_subfolder(access: Access, kind: str) -> bool:
    """Whether a kind goes below its kind folder, as `projects/alpha` does."""
    parts = [part for part in kind.replace("\\", "/").split("/") if part.strip(" .")]
    base = access.layout.memory_folder
    in_base = base and is_under("/".join(parts), (base,))
    return len(parts) > (base.count("/") + 2 if in_base else 1)


def _means_the_root(access: Access, name: str, *, own_note: bool) -> bool:
    """Whether a kind is one of the vault's own folders, although there is a memory folder."""
    if not own_note:
        return not access.is_agent and name in access.folder.subfolders()
    at_the_top = _matching(name, access.folder.subfolders())
    return bool(at_the_top) or not _matching(name, list(STANDARD_KINDS))


def _kind_folder(access: Access, base: str, kind: str) -> str:
    if fold(kind) == CREDENTIALS:
        return _spelled(access, base, fold(kind))
    if access.catalog.has_folder(path := posixpath.join(base, kind)) and not access.hides(path):
        return path

    def usable(names: Iterable[str]) -> list[str]:
        paths = {name: posixpath.join(base, name) for name in names if name[0] != "."}
        open_ = (name for name, path in paths.items() if not access.hides(path))
        return sorted(name for name in open_ if name not in (TRASH, ASSETS))

    # Listing the folder can be slow, and tells more only of folders that are still empty.
    prefix = f"{base}/" if base else ""
    below = (f[len(prefix) :] for f in access.catalog.folders() if f and f.startswith(prefix))
    if folder := _matching(kind, usable({name.partition("/")[0] for name in below})):
        return posixpath.join(base, folder)
    existing = usable(access.folder.subfolders(base))
    folder = _matching(kind, [*existing, *STANDARD_KINDS]) or _OTHER_NAMES.get(_plain(kind))
    return _spelled(access, base, folder or _new_name(access, base, kind, existing))


def _new_name(access: Access, base: str, kind: str, siblings: list[str]) -> str:
    """The name of a new kind folder. It gets the next number, unless most siblings have none."""
    kinds = [name for name in siblings if name[0] != "_" and fold(name) != CREDENTIALS]
    # A folder such as 2024-Journal is named after a year, and is no part of the numbering.
    numbers = [int(found[1]) for found in map(_NUMBER.match, kinds) if found and len(found[1]) < 4]
    has_name = any(map(str.isalnum, kind))
    if _NUMBER.match(kind) or kind[0] == "_" or 2 * len(numbers) < len(kinds):
        return file_stem(kind) if has_name else "Misc"
    name = file_stem(slug(kind)) if has_name else "Misc"
    first = max([*numbers, len(STANDARD_KINDS)]) + 1
    folders = (f"{n:02}-{name[0].upper()}{name[1:]}" for n in count(first))
    return next(name for name in folders if not access.hides(posixpath.join(base, name)))


def _matching(kind: str, folders: list[str]) -> str | None:
    for form in (fold, _plain, _singular):
        for name_of in (str, _short):
            for folder in folders:
                if form(kind) == form(name_of(folder)) != "":
                    return folder
    return None


def _short(folder: str) -> str:
    found = _NUMBER.match(folder)
    return folder[found.end() :] if found else folder


def _plain(name: str) -> str:
    return re.sub(r"[-_\s]", "", fold(name))


def _singular(name: str) -> str:
    return _plain(name).removesuffix("s")


def _spelled(access: Access, parent: str, name: str) -> str:
    """A subfolder as the disk spells it, so that no twin in another case is made beside it."""
    if access.catalog.has_folder(path := posixpath.join(parent, name)):
        return path
    twins = (other for other in access.folder.subfolders(parent) if fold(other) == fold(name))
    return posixpath.join(parent, next(twins, file_stem(name)))


def spelled_folder(access: Access, path: str) -> str:
    folder = ""
    for part in filter(None, path.split("/")):
        folder = _spelled(access, folder, part)
    return folder


def is_taken(access: Access, path: str) -> bool:
    is_reserved = access.layout.reserves(path) and not access.layout.is_template(path)
    if access.catalog.twins(path) or is_reserved or is_instruction_file(path):
        return True
    return access.folder.holds(path)


def usable_path(access: Access, path: str) -> str:
    """The note at exactly this path as the disk spells it, or a new one if that name will do."""
    access.check_place(path)
    access.check_is_card(path)
    if twins := access.catalog.twins(path):
        return path if access.catalog.get(path) else twins[0].path
    folder = spelled_folder(access, posixpath.dirname(path))
    safe = posixpath.join(folder, f"{file_stem(stem_of(path))}.md")
    if fold(safe) != fold(path):
        raise Invalid("That name does not work on every system. Use {path}.", path=safe)
    if not access.folder.holds(safe) and access.catalog.would_capture(safe):
        raise Invalid(
            "A note at {path} would take over the links to another of that name. Choose another.",
            path=safe,
        )
    return safe


def free_path(access: Access, folder: str, stem: str) -> str:
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    paths = (posixpath.join(folder, f"{name}.md") for name in names)
    free = (path for path in paths if not is_taken(access, path))
    return next(p for p in free if p.startswith(f"{TRASH}/") or not access.catalog.would_capture(p))


def stem_in_project(access: Access, title: str, project: str) -> str:
    """A file name for a title, with its project if a card of another scope has that title."""
    rivals = (e for e in access.catalog.named(fold(title)) if e.is_live and access.visible(e))
    if project and any(fold(entry.project) != fold(project) for entry in rivals):
        return project_stem(title, project)
    return file_stem(title)


def project_stem(title: str, project: str) -> str:
    return file_stem(f"{title} ({project})")
