"""The error that Fair Rolls raises for input it cannot use."""

import difflib
from collections.abc import Iterable


class FairRollError(ValueError):
    """Bad input. The message names the cause and the fix, and is fit to show a user as it is."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence offering the closest known name, with a leading space; empty if none is close."""
    names = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold()[:100], names, n=1)
    return f" Did you mean '{names[close[0]]}'?" if close else ""
