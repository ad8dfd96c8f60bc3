"""The options that every question takes, and the decorator that gives a command them."""

import inspect
import os
import re
import secrets
import sys
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from fairroll.cli.answer import Answer
from fairroll.cli.formats import FORMATS, render
from fairroll.errors import FairRollError
from fairroll.sampling import Plan

DEFAULT_ROLLS = 10_000
_MOST_ROLLS = 10**12
_ROLLS = re.compile(r"(\d+(_\d+)*|\d{1,3}(,\d{3})+|\d*\.\d+)(e\+?\d{1,2})?", re.IGNORECASE)
_NEGATIVE = re.compile(r"-([\d(.{>]|d[\d%f{])", re.IGNORECASE)
_TYPESET_DASHES = re.compile(r"^(-?[–—−]-?)(?=[a-z])")


@dataclass(frozen=True)
class Simulation:
    """What `--simulate` and `--seed` ask for."""

    rolls: int | None
    seed: int

    @property
    def asked(self) -> bool:
        return self.rolls is not None

    def plan(self, rolls: int = DEFAULT_ROLLS) -> Plan:
        """The run that was asked for, or else one of `rolls`."""
        return Plan(self.rolls or rolls, self.seed, progress=sys.stderr.isatty())


def query(ask: Callable[..., Answer]) -> click.Command:
    """Make a command of a function that returns an `Answer`; use it in place of `click.command`.

    The function gets its own arguments and options, and `simulation`, a `Simulation`.
    """

    def run(
        form: str, plot: Path | None, simulate: int | None, seed: int | None, **own: Any
    ) -> None:
        # Every simulated answer shows its seed, so a run that was given none can be repeated.
        chosen = secrets.randbelow(1_000_000) if seed is None else seed
        answer = ask(simulation=Simulation(simulate, chosen), **own)
        if plot is not None:
            from fairroll.cli.plot import save_plot

            save_plot(answer, plot)
        if seed is not None and answer.plan is None:
            click.echo("This answer is exact, so --seed was not used. Add --simulate N.", err=True)
        click.echo(render(answer, form, plot), nl=False)

    command = click.command(cls=_Query, help=inspect.getdoc(ask))(ask)
    command.params.extend(_shared_options())
    command.callback = run
    return command


def words(name: str, metavar: str | None = None, required: bool = True) -> Callable[[Any], Any]:
    """An argument of one or more words, joined with spaces, so that it needs no quotes."""
    return click.argument(
        name,
        nargs=-1,
        required=required,
        metavar=metavar or name.upper(),
        callback=lambda _context, _parameter, given: " ".join(word.strip() for word in given),
    )


class _Query(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Read `–seed`, as a word processor writes it, as an option, and `-1` as a value."""
        options = [option for option in self.get_params(ctx) if isinstance(option, click.Option)]
        names = {name for option in options for name in option.opts}
        # After these, click takes any word as the value. Elsewhere a hyphen starts an option.
        greedy = {name for option in options if not option.is_flag for name in option.opts}
        greedy.discard("--simulate")
        tidy: list[str] = []
        for word in args:
            retyped = _TYPESET_DASHES.sub("--", word)
            if retyped.partition("=")[0] in names:
                tidy.append(retyped)
            elif _NEGATIVE.match(word) and not (tidy and tidy[-1] in greedy):
                tidy.append(f" {word}")
            else:
                tidy.append(word)
        return super().parse_args(ctx, tidy)


def _shared_options() -> list[click.Option]:
    return [
        click.Option(
            ["--format", "form"],
            type=click.Choice(FORMATS, case_sensitive=False),
            default="table",
            help="How to print the answer (default: table).",
        ),
        click.Option(
            ["--plot"], metavar="FILE", callback=_plot_file, help="Also draw it, as .png or .svg."
        ),
        click.Option(
            ["--simulate"],
            metavar="[N]",
            is_flag=False,
            flag_value=str(DEFAULT_ROLLS),
            callback=_rolls,
            help=f"Roll N times, such as 1e6, in place of the exact answer ({DEFAULT_ROLLS:,} "
            "if N is left out).",
        ),
        click.Option(
            ["--seed"], metavar="S", callback=_seed, help="Repeat a simulation, roll for roll."
        ),
    ]


def _rolls(_context: click.Context, _option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    text = text.strip()
    rolls = Decimal(text.replace(",", "")) if len(text) < 40 and _ROLLS.fullmatch(text) else 0
    if rolls < 1 or rolls != int(rolls):
        raise FairRollError(
            f"--simulate takes a whole number of rolls, such as 10000 or 1e6; got {text[:40]!r}."
        )
    if rolls > _MOST_ROLLS:
        raise FairRollError(f"--simulate takes at most {_MOST_ROLLS:,} rolls; got {text}.")
    return int(rolls)


def _seed(_context: click.Context, _option: click.Parameter, text: str | None) -> int | None:
    if text is not None and not re.fullmatch(r"\s*\d{1,100}\s*", text):
        raise FairRollError(f"--seed takes a whole number from 0 up; got {text[:40]!r}.")
    return None if text is None else int(text)


def _plot_file(_context: click.Context, _option: click.Parameter, text: str | None) -> Path | None:
    """Checked now, so that a long run does not end with nowhere to put its plot."""
    if text is None:
        return None
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser fails on '~typo')
    if path.suffix.lower() not in (".png", ".svg"):
        raise FairRollError(
            f"--plot writes PNG or SVG: end the name in .png or .svg; got {text!r}."
        )
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir():
        raise FairRollError(f"--plot needs a file's name, and {text!r} is a folder.")
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise FairRollError(f"Cannot write {text!r}: {folder} is not a folder you can write to.")
    return path
