"""How far a long set-up or reduction has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Callback: TypeAlias = Callable[[str, int, int], object]

_callback: ContextVar[Callback | None] = ContextVar("offcenter.progress", default=None)


def report(stage: str, done: int, total: int) -> None:
    if (callback := _callback.get()) is not None:
        token = _callback.set(None)  # the callback may call the package
        try:
            callback(stage, done, total)
        finally:
            _callback.reset(token)


class _Line:
    """One line of standard error, written over and over."""

    shown = ""

    def __call__(self, stage: str, done: int, total: int) -> None:
        self.show(f"{stage}: {100 * done // total}%" if total else f"{stage}...")

    def show(self, text: str) -> None:
        if text != self.shown:
            print(f"\r{' ' * len(self.shown)}\r{text}", end="", file=sys.stderr, flush=True)
            self.shown = text


@contextmanager
def progress(callback: Callback | None = None) -> Iterator[None]:
    """Within it, long set-ups and reductions call `callback(stage, done, total)` ten times a second.

    A total of 0 is not known. What the callback raises ends the call, as Ctrl-C does. Without a callback, a line on
    standard error shows the same.
    """
    line = _Line()
    token = _callback.set(line if callback is None else callback)
    try:
        yield
    finally:
        _callback.reset(token)
        line.show("")
