"""Keeps the timed process on one core."""

import os


def on_one_core() -> list[str]:
    # The last, since the first serves most interrupts.
    return ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
