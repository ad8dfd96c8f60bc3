"""The commands that build the book: `python -m fairroll.report STEP ...`."""

import json
from pathlib import Path

import click

from fairroll.pipeline.failures import plain_failures

PATH = click.Path(path_type=Path)
CORES = click.option("--cores", type=int, default=1)


@click.group()
def main() -> None:
    """Build the book of the report in this folder, from its results."""


@main.command()
@click.argument("folder", type=PATH)
@CORES
def methods(folder: Path, cores: int) -> None:
    """Draw the page of each method."""
    from fairroll.report.site.method_pages import write_method_pages

    write_method_pages(folder, cores)


@main.command()
@click.option("--site-url", default="")
@click.option("--rules", required=True, help="JSON: each rule, with those that it needs.")
@CORES
def book(site_url: str, rules: str, cores: int) -> None:
    """Build all of it."""
    from fairroll.report.site.build import build_book

    build_book(cores, site_url, json.loads(rules))


@main.command()
@click.argument("pages", nargs=-1, required=True)
def preview(pages: tuple[str, ...]) -> None:
    """Build only these chapters, for a quick look."""
    from fairroll.report.site import build

    click.echo(build.preview(pages).resolve())


@main.command()
@click.argument("site", type=PATH)
@click.argument("output", type=PATH)
def pdf(site: Path, output: Path) -> None:
    """Print a built book as one PDF."""
    from fairroll.report.site.pdf import write_pdf

    write_pdf(site, output)


if __name__ == "__main__":
    with plain_failures():
        main()
