"""The commands that build the book: `python -m fairroll.report book|preview`."""

import click

from fairroll.pipeline.failures import plain_failures
from fairroll.report.site import build


@click.group()
def main() -> None:
    """Build the book of the report in this folder, from its results."""


@main.command()
@click.option("--cores", type=int, default=1)
@click.option("--site-url", default="")
def book(cores: int, site_url: str) -> None:
    """Build all of it."""
    build.build_book(cores, site_url)


@main.command()
@click.argument("pages", nargs=-1, required=True)
def preview(pages: tuple[str, ...]) -> None:
    """Build only these chapters, for a quick look."""
    click.echo(build.preview(pages).resolve())


if __name__ == "__main__":
    with plain_failures():
        main()
