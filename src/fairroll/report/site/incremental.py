"""What Sphinx needs for a run that goes on from the last one to equal a clean one."""

import shutil
from pathlib import Path
from typing import Any
from unittest.mock import patch

from myst_nb import sphinx_ as myst_nb
from sphinx.application import Sphinx

from fairroll.report.site.notebooks import Replay
from fairroll.report.site.tasks import content, digest


def connect(app: Sphinx) -> None:
    """Hook into a build."""
    # MyST-NB has no setting for how it reaches a kernel.
    patch.object(myst_nb, "create_client", lambda *given: Replay(*given[:4])).start()
    app.connect("builder-inited", _forget_late_styles)
    app.connect("source-read", _watch_outputs)
    # After Sphinx has numbered the figures.
    app.connect("env-get-updated", _pages_affected, priority=900)


def _forget_late_styles(app: Sphinx) -> None:
    """MyST-NB copies these last, so pages would have their checksum only from the second run on."""
    for file in Path(app.outdir).glob("_static/mystnb.*.css"):
        file.unlink()


def _watch_outputs(app: Sphinx, page: str, _: object) -> None:
    outputs = Path(f"{app.env.doc2path(page)}.json")
    if outputs.is_file():
        app.env.note_dependency(str(outputs))


def _pages_affected(app: Sphinx, env: Any) -> list[str]:
    """All of them, if anything has changed that one page shows of another, or links to."""
    std, source = env.domaindata["std"], Path(app.srcdir)
    cited = env.domaindata.get("cite", {}).get("citation_refs", ())
    seen_from_outside = digest(
        [
            {page: title.astext() for page, title in env.titles.items()},
            {page: about.get("myst_slugs") for page, about in env.metadata.items()},
            env.toc_fignumbers,
            [std["labels"], std["anonlabels"], sorted(std["objects"].items())],
            env.domaindata["math"]["objects"],
            sorted((ref.docname, ref.citation_ref_id, str(ref.targets)) for ref in cited),
            # Pages name scripts and styles with their checksums.
            [*map(content, sorted([*source.glob("_static/**/*.[cj]s*"), source / "_toc.yml"]))],
            [sorted(env.images), sorted(env.dlfiles)],
        ]
    )
    if getattr(env, "seen_from_outside", None) == seen_from_outside:
        return []
    env.seen_from_outside = seen_from_outside
    for copies in ("_images", "_downloads"):  # Sphinx would leave those that no page uses now.
        shutil.rmtree(Path(app.outdir, copies), ignore_errors=True)
    return sorted(env.found_docs)
