"""Tabletop dice odds, worked out twice: exactly and by simulation."""

from fairroll.distribution import Distribution
from fairroll.errors import FairRollError
from fairroll.sampling import Event, Pool, Roll, Roller, concatenate, play, simulate, stack, where

__all__ = [
    "Distribution",
    "Event",
    "FairRollError",
    "Pool",
    "Roll",
    "Roller",
    "concatenate",
    "play",
    "simulate",
    "stack",
    "where",
]
