"""Play the game with real dice, several rounds at a stride.

One d1296 is four d6. A table holds the four squares that each such roll leads through from each
square, so a stride costs one draw and one look-up. Visits are counted on the table's entries and
spread over the squares afterwards.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairroll.distribution import Distribution
from fairroll.errors import FairRollError
from fairroll.sampling import Plan, Roll, Roller, play
from fairroll.snakes.chain import MOST_TURNS, Chain
from fairroll.snakes.game import Game

Array = NDArray[Any]

MOST_PLIES = 50_000_000_000
"""The most turns that one run may be expected to take, over all its games and players."""

# Seeded results depend on these four. The table, and the tokens in hand, must stay in the
# processor's cache; and clearing finished games away costs as much as a stride, so it waits.
_MOST_ENTRIES = 300_000
_TOKENS_IN_HAND = 64_000
_TOKENS_IN_A_BLOCK = 500_000
_STRIDES = 3


def simulate_game(game: Game, plan: Plan) -> dict[str, Distribution]:
    """The simulated twins of `exact_game`: `plies`, `winner` and `visits`.

    `visits` counts every turn of every game. Those of one game are not independent, so its
    standard error means nothing.
    """
    _check_work(game, plan)
    table = _Table(game)

    def model(roller: Roller) -> dict[str, Distribution]:
        scorer = _Scorer(table)
        play(
            roller,
            scorer.advance,
            start={"squares": table.starts},
            until=lambda state: state["squares"].max() == 0,
            # Past the check, a game has under one chance in 10^30 of lasting so long.
            max_turns=100 * MOST_TURNS,
        )
        return scorer.results()

    return plan.run(model, stream=f"snakes {game.text}", block=block_size(game))


def block_size(game: Game) -> int:
    """How many games share a random stream. A run cannot have more shards than blocks."""
    return _TOKENS_IN_A_BLOCK // game.players


def _check_work(game: Game, plan: Plan) -> None:
    chain = Chain(game)
    for start in set(game.starts):
        chain.check_length(start)
    turns = min(map(chain.mean, game.starts))
    most = int(MOST_PLIES / turns / game.players) * plan.shard[1]
    if plan.samples > most:
        raise FairRollError(
            f"One player takes {turns:,.1f} turns on average, so {plan.samples:,} games would take "
            f"too long to simulate. Ask for at most {most:,}, or use the exact answer."
        )


class _Table:
    """`paths[turn, entry]` is a token's square after each turn of a stride.

    Squares count down to the win, and a token on 0 is out of play. If seat 1 has a rule of its
    own, it plays on a second copy of the board, numbered after the first.
    """

    def __init__(self, game: Game) -> None:
        self.game, won = game, game.board.goal + 1
        self.moves = won - game.moves(seat=2)[::-1]
        self.starts = [won - start for start in game.starts]
        self.on_board = np.arange(won, -1, -1).clip(max=game.board.goal)
        if game.first_must_pass:
            own = won - game.moves(seat=1)[::-1]
            self.moves = np.concatenate([self.moves, np.where(own, own + won + 1, 0)])
            self.starts[0] += won + 1
            self.on_board = np.tile(self.on_board, 2)

        moves: Array = self.moves.astype(np.int8 if len(self.moves) < 128 else np.int16)
        if game.roll_again:  # a turn has no fixed length, so an entry is just the square it ends on
            self.paths = np.arange(len(moves), dtype=moves.dtype)[np.newaxis]
        else:
            turns = [moves.ravel()]
            while len(turns[-1]) * game.die <= _MOST_ENTRIES:
                turns = [*(turn.repeat(game.die) for turn in turns), moves[turns[-1]].ravel()]
            # Dice count from 1, so no roll picks entry 0.
            self.paths = np.pad(turns, ((0, 0), (1, 0)))
        self.turns_in_play = (self.paths != 0).sum(axis=0, dtype=np.int8)

    def roll(self, roller: Roller, squares: Array) -> Array:
        """The entry that each token's dice pick for its next stride; a row for each seat."""
        entries = squares.astype(np.intp, order="C")
        if self.game.roll_again:
            self._finish_turn(roller, entries.reshape(-1))
            return entries
        faces = self.game.die ** len(self.paths)
        entries *= faces
        entries += roller.resized(entries.size).d(faces).values.reshape(entries.shape)
        return entries

    def _finish_turn(self, roller: Roller, squares: Array) -> None:
        rolling = np.flatnonzero(squares)
        while len(rolling):
            rolls = roller.resized(len(rolling)).d(self.game.die).values
            squares[rolling] = self.moves[squares[rolling], rolls - 1]
            rolling = rolling[rolls == self.game.die]


class _Scorer:
    """Moves the tokens of one block of games, and keeps the score."""

    def __init__(self, table: _Table) -> None:
        self.table = table
        self.strides = 0
        self.uses = np.zeros(table.paths.shape[1], dtype=np.int64)
        self.endings: list[tuple[int, Array]] = []
        """For the games that ended in a stride: how many came before it, and their entries."""

    def advance(self, roller: Roller, state: dict[str, Roll]) -> dict[str, Roll]:
        squares = state["squares"].values.T.astype(self.table.paths.dtype)
        hands = -(-squares.size // _TOKENS_IN_HAND)
        for hand in np.array_split(squares, hands, axis=1):
            hand[:] = self._advance_hand(roller, hand)
        self.strides += _STRIDES
        return {"squares": Roll(squares.T)}

    def results(self) -> dict[str, Distribution]:
        table, players = self.table, self.table.game.players
        strides, endings = zip(*self.endings, strict=True)
        last = np.concatenate(endings, axis=1)
        # Number the plies of a stride from 0, in the order that they are played.
        order = np.arange(len(table.paths) * players, dtype=np.int16).reshape(-1, players, 1)
        own_win = table.turns_in_play.take(last) * np.int16(players) + order[0]
        win = own_win.min(axis=0)
        before = (np.array(strides) * order.size).repeat([part.shape[1] for part in endings])

        visits = np.zeros(len(table.moves))
        for path, plies in zip(table.paths, order, strict=True):
            unplayed = last.take(np.flatnonzero((win < plies) & (plies < own_win)))
            visits += np.bincount(path, self.uses, len(visits))
            visits -= np.bincount(path.take(unplayed), minlength=len(visits))
        visits[0] = len(win)  # in place of the tokens out of play, each game's winning turn
        return {
            "plies": Distribution.from_samples(before + (win + 1)),
            "winner": Distribution.from_samples(win).map(lambda ply: ply % players + 1),
            "visits": Distribution.counted(table.on_board, visits),
        }

    def _advance_hand(self, roller: Roller, squares: Array) -> Array:
        playing = np.ones(squares.shape[1], dtype=bool)
        for stride in range(self.strides, self.strides + _STRIDES):
            entries = self.table.roll(roller, squares)
            np.add.at(self.uses, entries.ravel(), 1)
            squares = self.table.paths[-1].take(entries, mode="wrap")
            before, playing = playing, squares.min(axis=0) > 0
            if len(ended := np.flatnonzero(before ^ playing)):
                self.endings.append((stride, entries.take(ended, axis=1, mode="wrap")))
                squares *= playing.view(np.int8)
        return squares
