import csv
import io
import os
import re
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import pytest

from fairroll.cli.main import COMMANDS

PROBE = "tests.cli.probe:probe"
AWKWARD = "=a|b <i>*$\\frac$* ``` 名"


@pytest.fixture(autouse=True)
def probe_command(monkeypatch):
    monkeypatch.setitem(COMMANDS, "probe", PROBE)


def start(*args, **streams):
    script = f"from fairroll.cli.main import *; COMMANDS['probe'] = '{PROBE}'; main()"
    return subprocess.Popen(
        [sys.executable, "-c", script, *args],
        cwd=Path(__file__).parents[2],
        stderr=subprocess.PIPE,
        # A test run in the background would otherwise pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **streams,
    )


def test_ctrl_c_while_numpy_loads_is_quiet():
    script = """
import runpy, sys
class Interrupter:
    def find_spec(self, name, *_):
        if name == "numpy":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupter())
runpy.run_module("fairroll", run_name="__main__")
"""
    run = subprocess.run([sys.executable, "-c", script, "dice", "d6"], capture_output=True)
    assert (run.returncode, run.stdout, run.stderr) == (130, b"", b"")


def test_version(shell):
    assert shell.text("--version") == f"fairroll {version('fairroll')}\n"


def test_help_lists_every_command(shell):
    listed = re.findall(r"^  (\w+)", shell.text("--help").partition("Commands:")[2], re.MULTILINE)
    assert listed == list(COMMANDS)


def test_a_mistyped_command_gets_a_suggestion(shell):
    assert "Did you mean 'probe'?" in shell.refusal("prboe")


def test_bad_input_and_missing_files_get_one_line(shell):
    assert shell.refusal("probe", "refuse") == "Error: That will not do.\n"
    assert shell.refusal("probe", "open") == "Error: No such file or directory: no such file\n"


def test_ctrl_c_is_quiet():
    with start("probe", "wait", stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    with start("probe", "d6", stdout=writer) as process:
        os.close(writer)
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("charset", ["ascii", "cp1252", "cp437"])
def test_a_terminal_without_unicode_gets_plain_characters(shell, charset):
    out = shell.text("probe", "a≤b", charset=charset)
    assert "####" in out
    assert "?" not in out
    header, rule, row = out.split("\n\n")[1].splitlines()
    assert len(header) == len(rule) == len(row)


def test_words_need_no_quotes_and_may_be_negative(shell):
    answer = shell.json("probe", "-1", "+", "d6", "-", "2", "-d4", "--add", "-3")
    assert (answer["name"], answer["add"]) == ("-1 + d6 - 2 -d4", -3)


def test_a_mistyped_option_is_not_taken_for_a_word(shell):
    assert "--seed" in shell.refusal("probe", "d6", "--sed", "1")


def test_a_word_processors_dash_starts_an_option(shell):
    assert shell.json("probe", "d6", "–add", "2")["add"] == 2


@pytest.mark.parametrize("typed", ["20000", "2e4", "0.2E5", "20_000", "20,000"])
def test_ways_to_write_a_number_of_rolls(shell, typed):
    assert shell.json("probe", "d6", "--simulate", typed)["rolls"] == 20_000


def test_simulate_alone_rolls_ten_thousand(shell):
    assert shell.json("probe", "d6", "--simulate")["rolls"] == 10_000


@pytest.mark.parametrize("typed", ["0", "-5", "1.5", "1,5", "lots", "nan", "1e999", "9" * 5000, ""])
def test_bad_numbers_of_rolls(shell, typed):
    assert "whole number of rolls" in shell.refusal("probe", "d6", "--simulate", typed)


def test_a_run_that_would_never_end_is_refused(shell):
    assert "at most" in shell.refusal("probe", "d6", "--simulate", "1e18")


@pytest.mark.parametrize("typed", ["-1", "1.5", "x"])
def test_bad_seeds(shell, typed):
    assert "--seed takes" in shell.refusal("probe", "d6", "--simulate", "9", "--seed", typed)


def test_the_seed_shown_repeats_the_run(shell):
    first = shell.text("probe", "d6", "--simulate", "1000")
    seed = int(re.search(r"seed (\d+)", first)[1])
    assert shell.text("probe", "d6", "--simulate", "1000", "--seed", seed) == first
    assert shell.text("probe", "d6", "--simulate", "1000", "--seed", seed + 1) != first


def test_an_unused_seed_is_pointed_out(shell):
    assert "Add --simulate" in shell.run("probe", "d6", "--seed", "1").stderr


def test_csv_is_one_table_that_runs_no_formula(shell):
    rows = list(csv.reader(io.StringIO(shell.text("probe", AWKWARD, "--format", "csv"))))
    assert rows == [["name", "mean", "value"], [f"'{AWKWARD}", "3.5", ""], ["low", "", "-1"]]


def test_markdown_keeps_a_name_as_text(shell):
    from markdown_it import MarkdownIt

    source = shell.text("probe", AWKWARD, "--format", "markdown")
    page = ElementTree.fromstring(f"<p>{MarkdownIt().enable('table').render(source)}</p>")
    assert [cell.text for cell in page.iter("td")] == [AWKWARD, "3.50", "1.71", "1", "3", "6"]
    assert page.find("pre/code").text.startswith(AWKWARD)


def test_plots(shell, tmp_path):
    png, svg = tmp_path / "new folder" / "a.PNG", tmp_path / "a.svg"
    assert "new%20folder/a.PNG)" in shell.text("probe", "d6", "--plot", png, "--format", "markdown")
    assert shell.json("probe", AWKWARD, "--plot", svg)["name"] == AWKWARD
    assert png.read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse(svg).getroot().tag.endswith("svg")


def test_a_bad_plot_file_is_refused_before_the_work(shell, tmp_path):
    (tmp_path / "folder.png").mkdir()
    (tmp_path / "file").touch()
    for name, cause in [("a.jpg", ".svg"), ("folder.png", "is a folder"), ("file/a.png", "Cannot")]:
        assert cause in shell.refusal("probe", "refuse", "--plot", tmp_path / name)
