"""The options that choose a table of point-buy prices."""

import functools
from collections.abc import Callable
from typing import Any

import click

from fairroll.abilities import SYSTEMS, Prices, read_prices
from fairroll.cli.answer import Answer
from fairroll.errors import FairRollError, did_you_mean

_NICKNAMES = {"pathfinder": "pf", "pf1": "pf", "3.5e": "3.5", "3e": "3.5", "4": "4e", "5": "5e"}


def priced(ask: Callable[..., Answer]) -> Callable[..., Answer]:
    """Give a command `--system` and `--prices`, and pass it the `prices` that they choose."""

    @click.option("--system", metavar="|".join(SYSTEMS), help="Whose prices (default: pf).")
    @click.option("--prices", "file", metavar="FILE", help="Your own prices: score,cost rows.")
    @functools.wraps(ask)
    def with_prices(system: str | None, file: str | None, **others: Any) -> Answer:
        return ask(prices=_chosen(system, file), **others)

    return with_prices


def cost_axis(prices: Prices) -> str:
    """What a cost is called on a chart."""
    return f"Point-buy cost ({prices.title})"


def _chosen(system: str | None, file: str | None) -> Prices:
    if file is not None:
        if system is not None:
            raise FairRollError("Give --system or --prices, not both.")
        return read_prices(file)
    name = "pf" if system is None else system.strip().casefold()
    if prices := SYSTEMS.get(_NICKNAMES.get(name, name)):
        return prices
    raise FairRollError(
        f"No system is called {name[:40]!r}.{did_you_mean(name, [*SYSTEMS, 'pathfinder'])} "
        f"Choose from {', '.join(SYSTEMS)}, or give your own table with --prices FILE."
    )
