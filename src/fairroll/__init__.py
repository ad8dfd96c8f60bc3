"""Tabletop dice odds, worked out twice: exactly and by simulation."""

from typing import TYPE_CHECKING, Any

from fairroll.distribution import Distribution
from fairroll.errors import FairRollError
from fairroll.sampling import Event, Pool, Roll, Roller, concatenate, play, simulate, stack, where

if TYPE_CHECKING:
    from fairroll.abilities import pbe

__all__ = [
    "Distribution",
    "Event",
    "FairRollError",
    "Pool",
    "Roll",
    "Roller",
    "concatenate",
    "pbe",
    "play",
    "simulate",
    "stack",
    "where",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the other studies do not depend on the ability scores.
    if name == "pbe":
        from fairroll.abilities import pbe

        return pbe
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
