"""Telling whoever is waiting how long work is going."""

from collections.abc import Callable

Progress = Callable[[int, int | None], None]
"""Called with the work done so far, and the whole if that is known."""


def counter(progress: Progress | None, total: int | None) -> Callable[[int], None]:
    done = 0

    def advance(more: int) -> None:
        nonlocal done
        done += more
        if progress:
            progress(done, total)

    return advance
