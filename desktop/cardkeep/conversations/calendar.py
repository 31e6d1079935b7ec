"""The day from which the age of conversations is counted."""

from datetime import date
from pathlib import Path

from cardkeep.system.state_file import StateFile

_LEAP_DAYS = 30


class Calendar:
    """Believes a clock that has leapt only on its second day, as a wrong one would erase all."""

    def __init__(self, file: Path) -> None:
        self._file = StateFile(file, tuple[date, date], is_cache=True)
        self._days = self._file.load()

    def today(self) -> date:
        today = date.today()
        believed, seen = self._days or (today, today)
        if abs(today - believed).days <= _LEAP_DAYS or 0 < (today - seen).days <= _LEAP_DAYS:
            believed = today
        if self._days != (believed, today):
            self._days = believed, today
            self._file.save(self._days)
        return believed
