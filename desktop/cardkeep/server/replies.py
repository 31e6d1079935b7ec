"""A tool's result as it goes on the wire: in both forms, and small enough for its host."""

import json
from collections.abc import Iterable
from typing import Any

import msgspec

from cardkeep.core.hosts import Host
from cardkeep.core.room import PAGE, Room, shortened
from cardkeep.server.tools import Json
from cardkeep.server.wording import advice_and_text

_FULL = 0.97
"""The share of a host's limit that a reply fills. The rest is for its envelope, and for masks."""
_MOST_FOR_CONTEXT = 0.7
_LONGEST_CONTEXT = PAGE * 3 // 4
_MOST_LAPSES = 3
_AROUND_A_QUOTE = " " * 300
"""Stands for the sentences of a refusal that quotes a note."""
_SHORTENED = "Long lists and texts in this reply were cut to fit."


def as_data(result: object) -> Any:
    return msgspec.to_builtins(result, enc_hook=str)


class Reply:
    """The reply to one tool call: its result, and what is sent along with that."""

    def __init__(self, host: Host) -> None:
        self.context = ""
        """What the conversation should have been given at its start."""
        self._host = host
        self._lapses: list[object] = []

    def add_lapses(self, lapses: Iterable[object]) -> None:
        self._lapses += lapses

    def can_carry(self, context: str) -> bool:
        """Whether this much context leaves room for a result."""
        share = self._share(_success("", {}, context))
        return len(context) <= _LONGEST_CONTEXT and share <= _MOST_FOR_CONTEXT

    def room(self, arguments: object = None) -> Room:
        """The room that is left for the result of a call with these arguments."""
        taken = self._share(_success("\n".join(self._notes()), {}, self.context))
        taken = min(taken, 0.9)

        def share_taken_by(result: object) -> float:
            return (self._share(self._with(result)) - taken) / (1 - taken)

        def share_taken_by_refusal(quote: str) -> float:
            refusal = self._refusal(_AROUND_A_QUOTE + quote)
            if not self._host.repeats_call:
                return self._share(refusal)
            worded = json.dumps([arguments, refusal, refusal], ensure_ascii=False)
            return self._host.result.share_taken_by(worded) / _FULL

        return Room(PAGE - len(self.context), share_taken_by, share_taken_by_refusal)

    def fits(self, reply: Json) -> bool:
        return self._share(reply) <= 1

    def of_result(self, result: object, *, may_cut: bool) -> Json:
        whole = self._with(result)
        if not may_cut or self.fits(whole):
            return whole
        short = shortened(result, lambda cut: self.fits(self._with(cut, _SHORTENED)))
        return self._with(short, _SHORTENED)

    def of_refusal(self, text: str) -> Json:
        while True:
            reply = self._refusal(text)
            if (share := self._share(reply)) <= 1 or len(text) < 100:
                return reply
            text = text[: int(len(text) / share * _FULL)] + "…"

    def _refusal(self, text: str) -> Json:
        return failure("\n".join((text, *self._notes())))

    def _notes(self) -> list[str]:
        notes = [f"About an earlier call: {lapse}" for lapse in self._lapses[:_MOST_LAPSES]]
        if rest := self._lapses[_MOST_LAPSES:]:
            notes.append(f"{len(rest)} more of your requests no longer wait for the user.")
        return notes

    def _with(self, result: object, *remarks: str) -> Json:
        advice, text = advice_and_text(result)
        notes = [*remarks, *self._notes()]
        data = as_data(result) | {"next": "\n".join(advice + notes)}
        return _success("\n".join((text, *notes)), data, self.context)

    def _share(self, reply: Json) -> float:
        forms = [reply["content"][0]["text"]]
        if self._host.shows == "both":
            forms = [json.dumps(reply, ensure_ascii=False)]
        elif self._host.shows == "structured":
            forms.append(json.dumps(reply.get("structuredContent"), ensure_ascii=False))
        limit = (reply["isError"] and self._host.refusal) or self._host.result
        return max(map(limit.share_taken_by, forms)) / _FULL


def _success(text: str, data: Json, context: str) -> Json:
    if context:
        text, data = f"{text}\n\n{context}", data | {"context": context}
    return {
        "content": [{"type": "text", "text": text}],
        "structuredContent": data,
        "isError": False,
    }


def failure(text: str) -> Json:
    return {"content": [{"type": "text", "text": text}], "isError": True}
