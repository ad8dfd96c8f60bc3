# Read and check the config, take the folder's lock, and plan the jobs.

import sys
from pathlib import Path

from fairroll.pipeline import studies
from fairroll.pipeline.config_file import load_config
from fairroll.pipeline.failures import plain_failures
from fairroll.pipeline.layout import chapter_files, lay_out, rule_graph
from fairroll.pipeline.lock import wait_for
from fairroll.pipeline.sources import sources

# Steps run in Snakemake's own environment, activated or not.
PYTHON = sys.executable

with plain_failures():
    # Not `configfile:`, which would let a repeated key pass and read `1e6` as text.
    given = workflow.config_settings
    CONFIG = load_config(
        [Path("workflow/config.yaml"), *given.configfiles], given.config
    )
    LOCK = wait_for(Path(".snakemake/lock")) if workflow.is_main_process else None
    STUDIES = {name: lay_out(name, CONFIG) for name in studies.NAMES}

TABLES = [table for study in STUDIES.values() for table in study.tables]
