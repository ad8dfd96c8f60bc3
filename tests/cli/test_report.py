import pytest
from click.testing import CliRunner

from fairroll.cli.main import main


def fairroll(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_init_writes_a_report_and_no_build_products(tmp_path):
    assert fairroll("init", tmp_path / "new").exit_code == 0
    for file in (
        "Snakefile",
        "workflow/config.yaml",
        "book/index.md",
        "results/published/counts.csv",
    ):
        assert (tmp_path / "new" / file).is_file()
    assert not (tmp_path / "new/book/_build").exists()


def test_init_never_overwrites_and_restores_what_is_missing(tmp_path):
    fairroll("init", tmp_path)
    (tmp_path / "book/index.md").write_text("mine")
    (tmp_path / "Snakefile").unlink()
    assert f"Kept your {tmp_path / 'book/index.md'}\nWrote 1 " in fairroll("init", tmp_path).output
    assert (tmp_path / "book/index.md").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["init", "."], "is a file where a folder must go"),
        (["build", "."], "holds other files and no report"),
        (["build", "new", "--samples", "lots"], "write a whole number"),
        (["build", "new", "--seed", "-1"], "seed cannot be"),
        (["verify", "."], "holds no report"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    for name in ("workflow", "notes.txt"):
        (tmp_path / name).write_text("mine")
    result = fairroll(*arguments)
    assert (result.exit_code, len(list(tmp_path.iterdir()))) == (2, 2)
    assert message in result.stderr


def test_a_bad_config_is_one_line(tmp_path):
    fairroll("init", tmp_path)
    (tmp_path / "workflow/config.yaml").write_text("sampels: 3")
    result = fairroll("build", tmp_path)
    assert result.exit_code == 2
    assert result.stderr.endswith("Error: Config: unknown key 'sampels'. Did you mean 'samples'?\n")


def test_verify_before_a_build_says_to_build(tmp_path):
    fairroll("init", tmp_path)
    assert "is missing. Run `make` or `fairroll build`" in fairroll("verify", tmp_path).stderr
