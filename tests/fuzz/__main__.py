"""Coverage-guided fuzzing with atheris: python -m tests.fuzz SECONDS [TARGET ...]"""

import argparse
import multiprocessing
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["cardkeep"]):
    from tests.fuzz.targets import TARGETS, material


def fuzz(target, seconds, scratch):
    samples, words = material(target)
    corpus = scratch / target
    corpus.mkdir()
    for number, sample in enumerate(samples):
        (corpus / str(number)).write_bytes(sample)
    dictionary = scratch / "words.dict"
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
    dictionary.write_text("".join(f'"{word}"\n' for word in escaped))
    prefix = Path(tempfile.gettempdir()) / f"cardkeep-{target}-"

    def run(data):
        try:
            TARGETS[target](data)
        except Exception:
            # libFuzzer saves the input in an exit handler, which a forked process does not run.
            Path(f"{prefix}failure").write_bytes(data)
            raise

    options = {
        "max_total_time": seconds,
        "timeout": 20,
        "max_len": 2048,
        "dict": dictionary,
        "artifact_prefix": prefix,
        "verbosity": 0,
        "print_final_stats": 1,
    }
    flags = [f"-{name}={value}" for name, value in options.items()]
    atheris.Setup([sys.argv[0], str(corpus), *flags], run)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=int, help="for each target")
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; by default all")
    arguments = parser.parse_args()
    if arguments.seconds < 1 or not set(arguments.targets) <= set(TARGETS):
        parser.error(f"give at least 1 second, and targets among {', '.join(TARGETS)}")
    failed = False
    for target in arguments.targets or TARGETS:
        with tempfile.TemporaryDirectory() as scratch:
            # libFuzzer ends the process that it runs in.
            run = multiprocessing.get_context("fork").Process(
                target=fuzz, args=(target, arguments.seconds, Path(scratch))
            )
            run.start()
            run.join()
        print(f"{target}: {'FAILED' if run.exitcode else 'clean'}", flush=True)
        failed |= bool(run.exitcode)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
