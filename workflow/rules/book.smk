"""From the result tables to the rendered book."""

BOOK = Path("book/_build/html")
# Not book/_build or editors' hidden files.
CHAPTERS = sorted(
    str(path)
    for pattern in ("book/*.*", "book/_static/*.*", "docs/*.md", "CITATION.cff")
    for path in Path().glob(pattern)
    if not path.name.startswith(".")
)


# The real output is the whole site. Naming one file in it keeps Snakemake from deleting the last
# good book when a build starts or fails.
rule book:
    input:
        tables=TABLES,
        chapters=CHAPTERS,
        code=sources("fairroll.report.__main__", "fairroll.report.chapters.*"),
    output:
        BOOK / "build.json",
    threads: 4
    params:
        site_url=CONFIG.site_url or "",
    shell:
        "{PYTHON:q} -m fairroll.report book --cores {threads} --site-url={params.site_url:q}"


onsuccess:
    if (BOOK / "build.json").exists():
        print(f"The book is at {(BOOK / 'index.html').resolve()}")
