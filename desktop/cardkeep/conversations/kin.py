"""How transcripts are related. What a sub-agent or a fork's original saw, a conversation knows."""

from collections import defaultdict

from cardkeep.conversations.reading import ReadState

_MOST_NESTED = 20


class Kin:
    """The relations between the transcripts in these states."""

    def __init__(self, states: dict[int, ReadState]) -> None:
        self._parents = {s.conversation: s.parent for s in states.values() if s.parent}
        self._originals = {s.conversation: s.original for s in states.values() if s.original}
        self._with_credential = {self.root_of(s) for s in states.values() if s.shows_credential}
        self._with_secrets = defaultdict[str, list[int]](list)
        for key, state in states.items():
            if state.has_secrets:
                self._with_secrets[self.root_of(state)].append(key)

    def root_of(self, state: ReadState) -> str:
        """The person's conversation that a transcript is part of."""
        return _followed(state.conversation, self._parents)[-1]

    def inherits_credential(self, conversation: str) -> bool:
        return not self._with_credential.isdisjoint(_followed(conversation, self._originals))

    def with_secrets(self, conversation: str) -> list[int]:
        """The keys of the transcripts whose secrets a conversation may repeat."""
        sources = _followed(conversation, self._originals)
        return [key for source in sources for key in self._with_secrets[source]]


def _followed(conversation: str, links: dict[str, str]) -> list[str]:
    line = [conversation]
    while line[-1] in links and len(line) < _MOST_NESTED:
        line.append(links[line[-1]])
    return line
