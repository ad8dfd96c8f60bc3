import functools

import icepool
import pytest
from icepool import d, d6, d20

from fairroll import Distribution
from fairroll.mechanics import exact, rules
from fairroll.mechanics.models import MODELS, simulate_passes
from fairroll.pipeline.agreement import dkw
from fairroll.report.chapters.mechanics import listing
from fairroll.sampling import Plan


def same(ours, die):
    chances = {outcome: float(die.probability(outcome)) for outcome in die.outcomes()}
    return ours.pmf == pytest.approx(chances, rel=1e-9, abs=0)


def test_the_attack_equals_icepool():
    sword = 2 @ d6.reroll([1, 2], depth=1)

    def blow(roll):
        if roll + rules.TO_HIT < rules.ARMOUR:
            return 0
        return (sword + sword if roll == 20 else sword) + rules.STRENGTH

    damage, ours = rules.ATTACKS @ d20.highest(2).map(blow), exact.attack()
    assert same(ours["damage"], damage)
    assert same(ours["felled"], damage >= rules.FOE_HP)


def test_the_push_equals_icepool():
    def pushed(first):
        if first.count(6) >= rules.SIXES_NEEDED:
            return True, True, 0
        final = icepool.Pool([face if face in (1, 6) else d6 for face in first]).expand()
        return final.map(
            lambda f: (False, f.count(6) >= rules.SIXES_NEEDED, f.count(1)), star=False
        )

    theirs = d6.pool(rules.DICE).expand().map(pushed, star=False)
    for place, name in enumerate(("unpushed", "passed", "strain")):
        assert same(exact.push()[name], theirs.marginals[place])


def test_the_duel_equals_taking_turns():
    """Here the duellists really alternate, as the model and the exact answer only imply."""
    wound = (d20 >= rules.HITS_ON).if_else(d(rules.BLADE) + rules.BONUS, 0)
    hits = {amount: float(wound.probability(amount)) for amount in wound.outcomes() if amount}
    miss = 1 - sum(hits.values())

    @functools.cache
    def after_a_hit(mine, theirs):
        """The striker's chance of hitting and going on to win, and the blows that follow a hit."""
        wins = blows = 0
        for amount, chance in hits.items():
            they_win, more = fight(theirs - amount, mine) if amount < theirs else (0, 0)
            wins, blows = wins + chance * (1 - they_win), blows + chance * more
        return wins, blows

    def fight(mine, theirs):
        (wins, blows), (losses, replies) = after_a_hit(mine, theirs), after_a_hit(theirs, mine)
        again = 1 - miss**2  # two misses bring the fight back to where it was
        return (wins + miss * (1 - miss - losses)) / again, (
            1 + blows + miss * (1 + replies)
        ) / again

    wins, blows = fight(rules.HP, rules.HP)
    assert exact.duel()["first_wins"].mean == pytest.approx(wins)
    # A round is two blows, but the first to strike wins without a reply.
    assert exact.duel()["rounds"].mean == pytest.approx((blows + wins) / 2)


@pytest.mark.parametrize("name", MODELS)
def test_each_model_agrees_with_its_exact_answer(name):
    rolled, true = Plan(300_000, seed=1).run(MODELS[name]), exact.ANSWERS[name]()
    assert rolled.keys() == true.keys()
    for statistic in true:
        check = dkw(true[statistic], rolled[statistic], 1e-8)
        assert check.distance < check.bound


def test_runs_scatter_as_the_binomial_says():
    check = dkw(exact.exact_passes(50), simulate_passes(50, Plan(2000, seed=1)), 1e-8)
    assert check.distance < check.bound


@pytest.mark.parametrize("name", MODELS)
def test_the_printed_listing_runs_by_itself(name):
    printed = []
    exec(listing(name).removeprefix("```python").removesuffix("```\n"), {"print": printed.append})
    assert printed[0].keys() == exact.ANSWERS[name]().keys()
    assert all(isinstance(result, Distribution) for result in printed[0].values())
