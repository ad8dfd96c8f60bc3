# From the result tables to the rendered book.


rule method_pages:
    input:
        table="results/abilities/distributions.parquet",
        code=sources("fairroll.report.site.method_pages"),
    output:
        directory("book/_build/method-pages"),
    log:
        "results/logs/method_pages.log",
    threads: 4
    shell:
        "{PYTHON:q} -m fairroll.report methods {output} --cores {threads} 2>&1 | tee {log}"


# The real output is the whole site. Naming one file in it keeps Snakemake from deleting the last
# good book when a build starts or fails.
rule book:
    input:
        tables=TABLES,
        method_pages=rules.method_pages.output,
        chapters=chapter_files(),
        code=sources("fairroll", "fairroll.report.site.*", "fairroll.report.chapters.*"),
    output:
        "book/_build/html/build.json",
    log:
        "results/logs/book.log",
    threads: 4
    params:
        site_url=CONFIG.site_url or "",
        graph=lambda wildcards: rule_graph(workflow.rules, "book"),
    shell:
        "{PYTHON:q} -m fairroll.report book --cores {threads} --site-url={params.site_url:q}"
        " --rules {params.graph:q} 2>&1 | tee {log}"


rule pdf:
    input:
        rules.book.output,
    output:
        "book/_build/fair-rolls.pdf",
    log:
        "results/logs/pdf.log",
    shell:
        "{PYTHON:q} -m fairroll.report pdf book/_build/html {output} 2>&1 | tee {log}"


onsuccess:
    if Path("book/_build/html/build.json").exists():
        logger.info(
            f"The book is at {Path('book/_build/html/index.html').resolve()}"
        )
