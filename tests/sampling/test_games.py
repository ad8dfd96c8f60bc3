import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_array_equal

from fairroll import Distribution, FairRollError, Roll, Roller, play
from fairroll.sampling.games import compact
from tests.sampling.strategies import seeds


def wound(roller, state):
    return {"hp": state["hp"] - roller.d(6)}


def dead(state):
    return state["hp"] <= 0


@given(seeds)
def test_play_equals_a_plain_loop(seed):
    start = np.random.default_rng(seed).integers(-3, 200, 50)
    state = {"hp": Roll(start), "id": Roll(np.arange(50))}
    games = play(Roller(50, seed), wound, start=state, until=dead, tally=["hp"])

    roller, hp, turns, seen = Roller(50, seed), start.copy(), np.zeros(50), []
    while (alive := hp > 0).any():
        hp[alive] -= roller.resized(int(alive.sum())).d(6).values
        turns += alive
        seen += hp[alive].tolist()
    assert_array_equal(games["hp"].values, hp)
    assert_array_equal(games["id"].values, np.arange(50))
    assert_array_equal(games.turns.values, turns)
    assert games.tallies == {"hp": Distribution.from_samples(seen)}


def test_no_die_is_rolled_for_a_finished_game():
    rolled = []

    def turn(roller, state):
        rolled.append(roller.repetitions)
        return wound(roller, state)

    games = play(Roller(100_000, seed=1), turn, start={"hp": 30}, until=dead, tally=["hp"])
    assert sum(rolled) == games.turns.values.sum() == games.tallies["hp"].samples


def test_the_state_may_hold_events_pools_and_lists():
    def turn(roller, state):
        hand = state["hand"].reroll_once(1)
        return {"hand": hand, "clean": hand.min() > 1, "purse": state["purse"] * [1000, 0.5]}

    roller = Roller(200, seed=2)
    start = {"hand": roller.pool(2, d=6), "clean": False, "purse": [1, 1]}
    games = play(roller, turn, start=start, until=lambda state: state["clean"])
    assert games["hand"].values.min() == 2
    assert games["clean"].probability() == 1
    assert_array_equal(games["purse"].values, np.array([1000, 0.5]) ** games.turns.values[:, None])


def test_rolling_until_a_result_passes():
    games = play(Roller(100_000, seed=3), lambda r, _: {"x": r.d(10)}, until=lambda s: s["x"] > 8)
    attempts = games.turns.distribution()
    assert games["x"].distribution().values.tolist() == [9, 10]
    assert attempts.mean == pytest.approx(5, abs=5 * attempts.se)


def test_the_last_allowed_turn_is_played():
    def turn(roller, state):
        return {"hp": state["hp"] - 1}

    assert play(Roller(2), turn, start={"hp": 5}, until=dead, max_turns=5).turns.expected() == 5
    with pytest.raises(FairRollError, match="2 of 2 games had not ended after 4 turns"):
        play(Roller(2), turn, start={"hp": 5}, until=dead, max_turns=4)


@pytest.mark.parametrize(
    ("turn", "until", "error", "advice"),
    [
        (lambda r, s: s, dead, FairRollError, "had not ended after 10,000"),
        (lambda r, s: {"hpp": 0}, dead, FairRollError, "Did you mean 'hp'"),
        (lambda r, s: {"hp": r.d(6, shape=2)}, dead, FairRollError, "changed 'hp'"),
        (lambda r, s: {"hp": Roller(9).d(6)}, dead, FairRollError, "passed in"),
        (lambda r, s: r.d(6), dead, TypeError, "dict"),
        (wound, lambda s: s["hp"], TypeError, "needs an Event"),
    ],
)
def test_mistakes(turn, until, error, advice):
    with pytest.raises(error, match=advice):
        play(Roller(5, seed=4), turn, start={"hp": 10}, until=until)


def test_compact_holds_the_same_numbers_narrow_with_repetitions_last():
    roll = Roller(50, seed=1).d(6, shape=3)
    assert compact(roll).dtype == np.int8
    assert_array_equal(compact(roll).T, roll.values)
