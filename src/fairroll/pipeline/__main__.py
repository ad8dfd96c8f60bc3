"""The commands that the workflow's rules run: `python -m fairroll.pipeline STEP ...`."""

import sys
from pathlib import Path

import click

from fairroll.pipeline import steps
from fairroll.pipeline.failures import plain_failures
from fairroll.pipeline.orders import Order

PATH = click.Path(path_type=Path)


class _WithoutPandas:
    """No step uses pandas, but PyArrow imports it if it can, which doubles a small job's time."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ImportError("Pipeline steps run without pandas.")


@click.group()
def main() -> None:
    """Run one step of one study."""
    sys.meta_path.insert(0, _WithoutPandas())


@main.command()
@click.argument("order", type=PATH)
@click.argument("output", type=PATH)
def exact(order: Path, output: Path) -> None:
    """Work a study out exactly."""
    steps.exact(Order.read(order), output)


@main.command()
@click.argument("order", type=PATH)
@click.argument("output", type=PATH)
def simulate(order: Path, output: Path) -> None:
    """Simulate one shard of one job."""
    steps.simulate(Order.read(order), output)


@main.command()
@click.argument("order", type=PATH)
@click.argument("exact_file", type=PATH)
def collect(order: Path, exact_file: Path) -> None:
    """Merge and check a study, into the folder of its exact results."""
    steps.collect(Order.read(order), exact_file, exact_file.parent)


if __name__ == "__main__":
    with plain_failures():
        main()
