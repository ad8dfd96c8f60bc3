import io
import multiprocessing
import os
import signal
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import psutil
import pytest

from fairroll import Distribution, FairRollError, Roller, simulate
from fairroll.sampling import BLOCK, Plan, plan, workers

forks = pytest.mark.skipif(sys.platform != "linux", reason="Workers are processes only on Linux.")


def attack(roller):
    die = roller.d(20)
    return {
        "die": die,
        "hit": die >= 15,
        "counted": die.distribution(),
        "crit": die.given(die > 19),
    }


def d20(roller):
    return roller.d(20)


def test_cores_and_shards_change_nothing():
    whole = Plan(1050, seed=1).run(attack, "rule", block=100)
    assert whole["die"].samples == 1050
    assert whole["die"] == whole["counted"]
    assert whole == Plan(1050, seed=1, cores=3).run(attack, "rule", block=100)
    shards = [Plan(1050, 1, shard=(i, 3)).run(attack, "rule", block=100) for i in range(3)]
    assert whole == {name: Distribution.merge(*[s[name] for s in shards]) for name in whole}


def test_threads_give_the_same_where_there_is_no_fork(monkeypatch):
    monkeypatch.setattr(workers, "_FORKS", False)
    assert simulate(d20, 10**6, seed=1, cores=3) == simulate(d20, 10**6, seed=1, cores=1)


def test_seeds_streams_and_blocks_are_all_different():
    runs = [
        Plan(2, seed).run(lambda r: r.d(10**15), stream, block=1)
        for seed, stream in [(1, "a"), (2, "a"), (1, "b"), (None, "a"), (None, "a")]
    ]
    assert len(Distribution.merge(*runs).values) == 10


def test_seeded_results_are_the_same_in_every_release():
    """Published results depend on the block size and on how each kind of draw uses the stream."""

    def model(r):
        dice = r.pool(4, d=6).reroll_once(1).explode().sum() + r.d(1000) + r.d(10**6)
        return dice + r.deal(2, deck=range(52)).first() + r.faces([0, 9], weights=[0.3, 0.7])

    total = Plan(BLOCK + 100, seed=2016).run(model, "pinned")
    assert (BLOCK, int(total.values @ total.weights)) == (25_000, 12_637_233_802)


def test_a_block_may_have_no_repetition_that_meets_a_condition():
    results = simulate(
        lambda r: {"hit": (x := r.d(20)) == 20, "then": r.d(6).given(x == 20)}, 200, seed=1, block=2
    )
    assert results["then"].samples == round(results["hit"].mean * 200)


def test_memory_is_flat():
    def peak(repetitions):
        held = []

        def model(roller):
            held.append(tracemalloc.get_traced_memory()[0])
            return roller.d(1000)

        tracemalloc.start()
        simulate(model, repetitions, seed=1, cores=1)
        tracemalloc.stop()
        return max(held)

    assert peak(400 * BLOCK) < 1.5 * peak(40 * BLOCK)


def test_a_run_stops_soon_after_it_is_precise_enough():
    one, two = (simulate(d20, seed=1, precision=0.01, cores=cores) for cores in (1, 2))
    low, high = one.interval()
    assert one == two
    assert max(one.mean - low, high - one.mean) <= 0.01
    assert one.samples < 1.3 * (1.96 * one.sd / 0.01) ** 2


def test_an_unseen_event_is_not_taken_for_a_precise_one():
    never = simulate(lambda r: r.d(6) > 6, seed=1, precision=1e-6, cores=1)
    assert never.samples >= 3.68e6


def test_a_precision_not_reached_is_reported():
    with pytest.warns(UserWarning, match="short of 0.001"):
        assert simulate(d20, 200_000, seed=1, precision=0.001).samples == 200_000


outside = Roller(BLOCK, seed=1)


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.parametrize(
    ("model", "options", "error", "advice"),
    [
        (d20, {"repetitions": 0}, FairRollError, "at least 1"),
        (d20, {"repetitions": 1e6}, TypeError, "whole number"),
        (d20, {"precision": 0}, FairRollError, "above 0"),
        (d20, {"precision": 1e-300}, FairRollError, "Ask for less"),
        (outside.d(6), {}, TypeError, "function of a Roller"),
        (lambda r: r.d(6).expected(), {}, TypeError, "roll itself"),
        (lambda r: Distribution.exact([1]), {}, TypeError, "simulated"),
        (lambda r: outside.d(6), {}, FairRollError, "inside the model"),
        (lambda r: r.d(6) + outside.d(6), {}, FairRollError, "inside the model"),
        (lambda r: r.d(6) + outside.resized(BLOCK).d(6), {}, FairRollError, "inside the model"),
        (lambda r: r.d(6).given(r.d(6) > 6), {}, FairRollError, "No repetition"),
        (lambda r: r.d(6) // 0, {}, ZeroDivisionError, "zero"),
        (lambda r: {}["typo"], {}, KeyError, "typo"),
    ],
)
def test_mistakes(model, options, error, advice, cores):
    with pytest.raises(error, match=advice):
        simulate(model, seed=1, cores=cores, **options)
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("shard", [(2, 2), (-1, 2), (0, 0), (1, 2)])
def test_a_shard_must_exist_and_have_work(shard):
    with pytest.raises(FairRollError, match="shard"):
        Plan(100, shard=shard).run(d20)


def test_outcomes_without_end_are_refused(monkeypatch):
    monkeypatch.setattr(plan, "_MOST_OUTCOMES", 1000)
    with pytest.raises(FairRollError, match="Group them"):
        simulate(lambda r: r.uniform(), 10**12, cores=1, block=100)


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(terminal, monkeypatch):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    simulate(lambda r: time.sleep(0.3) or r.d(6), 2 * BLOCK, cores=1)
    assert ("50.0k" in screen.getvalue()) == terminal


@forks
def test_a_worker_that_dies_is_reported():
    with pytest.raises(FairRollError, match="worker stopped"):
        simulate(lambda r: os._exit(1), cores=2)


@forks
@pytest.mark.parametrize("ending", ["ctrl-c", "parent killed"])
def test_no_worker_outlives_its_run(ending):
    script = (
        "import fairroll, os\n"
        "try: fairroll.simulate(lambda r: os.write(1, b'.') and r.d(6), 10**15, cores=2)\n"
        "except KeyboardInterrupt: print('interrupted')"
    )
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell tells its background jobs to ignore Ctrl-C, and children inherit that.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with psutil.Popen([sys.executable, "-c", script], start_new_session=True, **options) as run:
        run.stdout.read(1)
        if ending == "ctrl-c":
            os.killpg(run.pid, signal.SIGINT)
        else:
            run.kill()
        # The options close only when the workers, which share them, have gone too.
        output, errors = run.communicate(timeout=30)
    assert (b"interrupted" in output, errors) == (ending == "ctrl-c", b"")


@pytest.mark.parametrize("kind", [np.uint8, np.uint32, np.uint64, np.int16])
def test_numpy_integers_do_for_every_count(kind):
    ours = simulate(d20, kind(100), seed=kind(1), cores=kind(1), block=kind(30))
    assert ours == simulate(d20, 100, seed=1, cores=1, block=30)
