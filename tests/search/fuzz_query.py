"""Fuzz the tokeniser and the query parser: python -m tests.search.fuzz_query SECONDS"""

import sys

import atheris

with atheris.instrument_imports(include=["cardkeep"]):
    from tests.search.any_text import check_text


def check_bytes(data):
    check_text(data.decode(errors="ignore"))


if __name__ == "__main__":
    seconds = int(sys.argv[1])
    atheris.Setup(
        [sys.argv[0], f"-max_total_time={seconds}", "-timeout=5", "-len_control=0", "-max_len=200"],
        check_bytes,
    )
    atheris.Fuzz()
