"""Tabletop dice odds, worked out twice: exactly and by simulation."""

from fairroll.distribution import Distribution
from fairroll.errors import FairRollError

__all__ = ["Distribution", "FairRollError"]
