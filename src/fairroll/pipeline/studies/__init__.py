"""What the workflow computes for each study, a module apiece."""

import importlib

from fairroll.pipeline.jobs import Study

NAMES = (
    "abilities",
    "search",
    "normal",
    "snakes",
    "narrative",
    "mechanics",
)


def load(name: str) -> Study:
    """The study of that name. A job imports only its own."""
    study: Study = importlib.import_module(f"{__name__}.{name}").STUDY
    return study
