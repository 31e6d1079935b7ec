"""What each setting is called, what it does, and where it stands on the page."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from cardkeep.ui.words import tr


class Wording(NamedTuple):
    """The label and help text of one setting."""

    name: str
    help: str
    picks: Literal["", "folder", "file", "inside", "name"] = ""
    """What its button picks; `inside` is a folder in the vault, and a `name` is typed."""
    erases: bool = False
    """Whether tightening it erases something, so that it must be confirmed."""


class Group(NamedTuple):
    """One view of the Settings page: its settings by heading and then by key."""

    title: str
    icon: str
    sections: dict[str, dict[str, Wording]]


def conversations_consent() -> str:
    return tr(
        "Cardkeep keeps a copy of what you and the model said, on this computer. Any connected "
        "agent can search it, so another agent, and with it that agent's provider, may be shown "
        "these words. Tool results are left out, and secrets that Cardkeep recognises are masked."
    )


def wordings() -> dict[str, Wording]:
    sections = (section for group in groups().values() for section in group.sections.values())
    return {key: wording for section in sections for key, wording in section.items()}


def groups() -> dict[str, Group]:
    """The groups by the name of their part, in the page's order."""
    return {
        "general": Group(tr("General"), "settings", _general()),
        "privacy": Group(tr("Privacy"), "privacy", _privacy()),
        "search": Group(tr("Search"), "search", _search()),
        "sync": Group(tr("Sync and import"), "sync", _sync()),
        "advanced": Group(tr("Advanced"), "advanced", _advanced()),
    }


def _general() -> dict[str, dict[str, Wording]]:
    w = Wording
    return {
        tr("Vault"): {
            "vault": w(
                tr("Vault folder"),
                tr("The folder of Markdown notes that holds the cards."),
                "folder",
            ),
            "memory_folder": w(
                tr("Memory folder"),
                tr("Where agents' new memories go. If empty, the top of the vault."),
                "inside",
            ),
            "user_file": w(
                tr("About me file"),
                tr("Given to every conversation. If empty, user.md in the vault."),
                "file",
            ),
            "history_days": w(
                tr("Days of history"), tr("How long a change can be undone."), erases=True
            ),
        },
        tr("Application"): {
            "language": w(tr("Language"), tr("Of the window and the tray.")),
            "theme": w(tr("Theme"), tr("Light, dark, or as the system is.")),
            "start_at_login": w(
                tr("Start at login"), tr("In the tray, so that agents always find it.")
            ),
        },
    }


def _privacy() -> dict[str, dict[str, Wording]]:
    w = Wording
    return {
        tr("What agents can see"): {
            "hidden_folders": w(
                tr("Hidden folders"), tr("For agents, these do not exist."), "inside"
            ),
            "read_only_folders": w(
                tr("Read-only folders"), tr("Agents read these and never change them."), "inside"
            ),
            "credential_folders": w(
                tr("Credential folders"),
                tr("Their notes are credentials, like those in a folder named credentials."),
                "inside",
            ),
            "sensitive_scan": w(
                tr("Guard secrets"),
                tr("Refuse passwords and keys from agents, and mask those in notes."),
            ),
        },
        tr("What agents may do"): {
            "writes_paused": w(tr("Pause agents' writes"), tr("Agents can still read and search.")),
            "approve_forget": w(
                tr("Ask before deleting"), tr("Erasing for good always needs you.")
            ),
            "approve_rewrites": w(
                tr("Ask before rewriting"),
                tr("For removing much of one of your own notes, and for changing a pinned card."),
            ),
            "import_images": w(
                tr("Copy outside images"),
                tr("For images that a card embeds from outside the vault."),
            ),
        },
        tr("What agents are told unasked"): {
            "reminders": w(
                tr("Reminders"), tr("Give an agent the memories that a message is about.")
            ),
            "recall_own_notes": w(
                tr("Recall your own notes"),
                tr("Search your own notes for reminders too, and quote them unasked."),
            ),
            "reviewed_only": w(
                tr("Only reviewed memories"),
                tr("Bring up a memory only once you have kept its latest change."),
            ),
            "project_sources": w(
                tr("Project memory"), tr("Use the .memory folders of trusted projects.")
            ),
            "trusted_projects": w(
                tr("Trusted projects"), tr("The projects that you have allowed."), "folder"
            ),
        },
        tr("Past conversations"): {
            "conversations": w(tr("Keep past conversations from"), conversations_consent()),
            "excluded_projects": w(
                tr("Excluded projects"),
                tr("No conversation in these projects is kept."),
                "name",
                erases=True,
            ),
            "conversation_days": w(
                tr("Days to keep"),
                tr("A conversation that ended earlier than this is erased."),
                erases=True,
            ),
        },
    }


def _search() -> dict[str, dict[str, Wording]]:
    w = Wording
    return {
        tr("By meaning"): {
            "semantic_search": w(
                tr("Search by meaning"),
                tr("Finds other words and other languages. You see the download's size first."),
            ),
            "semantic_model": w(
                tr("Model"),
                tr("A name on huggingface.co, or a folder. It runs on this computer."),
                "folder",
            ),
            "model_mirror": w(
                tr("Model mirror"),
                tr("The address to download models from. If empty, huggingface.co."),
            ),
        },
        tr("What an agent's search returns"): {
            "search_limit": w(tr("Results"), tr("How many an agent gets unless it asks for more.")),
            "search_budget": w(tr("Reply size"), tr("Characters in the reply to one search.")),
            "max_excerpt": w(tr("Snippet length"), tr("Characters shown of each result.")),
        },
    }


def _sync() -> dict[str, dict[str, Wording]]:
    w = Wording
    return {
        tr("Sync"): {
            "sync_enabled": w(
                tr("Sync with git"),
                tr(
                    "Keeps this vault the same on your other computers. You see what would be "
                    "pushed first."
                ),
            ),
            "sync_interval_seconds": w(tr("Seconds between syncs"), tr("How often a sync runs.")),
            "sync_credentials": w(
                tr("Sync tracked credentials"),
                tr("For credential notes that git already tracks. None is ever added."),
            ),
        },
    }


def _advanced() -> dict[str, dict[str, Wording]]:
    w = Wording
    return {
        tr("Cards"): {
            "layout": w(
                tr("Layout"), tr("An indexed vault has domains and generated index files.")
            ),
            "soft_limit": w(
                tr("Advised card length"),
                tr("Past this many characters, an agent is told to split the card."),
            ),
            "hard_limit": w(tr("Longest card"), tr("Agents cannot make a card longer. You can.")),
        },
        tr("Context"): {
            "proactive": w(
                tr("Remember unasked"), tr("Tell agents to save what is worth keeping.")
            ),
            "memory_directory": w(
                tr("Context folder"),
                tr("The notes that agents are told of. If empty, the vault."),
                "folder",
            ),
            "briefing_bytes": w(
                tr("Briefing size"), tr("Bytes of memories that each conversation starts with.")
            ),
            "max_context_bytes": w(
                tr("Context size"), tr("Bytes for the prompt and the index together.")
            ),
            "prompt_order": w(
                tr("Prompt position"), tr("Where it stands in DSH's prompt. Higher is later.")
            ),
        },
        tr("Server"): {
            "port": w(tr("Port"), tr("On this computer only. 0 picks a free one.")),
        },
    }


def value_names(values: Collection[object]) -> dict[str, str]:
    """Map a setting's possible values to their labels, in the order in which they are offered."""
    names = {
        "auto": tr("Detect"),
        "cards": tr("Cards"),
        "indexed": tr("Indexed"),
        "ask": tr("Ask me"),
        "always": tr("Always"),
        "never": tr("Never"),
        "yes": tr("Yes"),
        "no": tr("No"),
        "system": tr("Follow the system"),
        "light": tr("Light"),
        "dark": tr("Dark"),
        "en": "English",
        "zh_CN": "简体中文",
    }
    return {value: name for value, name in names.items() if value in values}
