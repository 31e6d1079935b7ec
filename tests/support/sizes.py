"""Stress tests are small by default. CARDKEEP_FULL_SIZE=1 runs them at the size in the manual."""

import os


def size(small, *, full):
    return full if os.environ.get("CARDKEEP_FULL_SIZE") else small
