# The same three rules for every study. What differs is in `fairroll.pipeline.studies`.

for name, study in STUDIES.items():

    rule:
        name:
            f"exact_{name}"
        input:
            order=study.exact_order,
            code=study.code,
        output:
            study.exact,
        log:
            f"results/logs/exact_{name}.log",
        shell:
            "{PYTHON:q} -m fairroll.pipeline exact {input.order} {output} 2>&1 | tee {log}"

    rule:
        name:
            f"simulate_{name}"
        input:
            order=study.shard_order,
            code=study.code,
        output:
            study.shard_pattern,
        log:
            f"results/logs/simulate_{name}/{{job}}.log",
        shell:
            "{PYTHON:q} -m fairroll.pipeline simulate {input.order} {output} 2>&1 | tee {log}"

    # Writes the tables only if every simulation agrees with its exact twin.
    rule:
        name:
            f"check_{name}"
        input:
            order=study.collect_order,
            exact=study.exact,
            shards=study.shards,
        output:
            study.tables,
        log:
            f"results/logs/check_{name}.log",
        shell:
            "{PYTHON:q} -m fairroll.pipeline collect {input.order} {input.exact} 2>&1 | tee {log}"


rule results:
    input:
        TABLES,
