"""What a link to the book looks like when it is shared."""

import html
import textwrap
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from fairroll import __version__

IMAGE = "_static/social.png"
TAGLINE = "Tabletop dice odds, worked out twice"


def add_tags(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: nodes.document | None
) -> None:
    """Open Graph tags. With no site address, the image's is relative and the page has none."""
    site = app.config.html_baseurl
    title = app.env.titles[page].astext() if page in app.env.titles else app.config.html_title
    opening = tree.next_node(nodes.paragraph) if tree else None
    summary = textwrap.shorten(opening.astext() if opening else TAGLINE, 200, placeholder="…")
    tags = {
        "og:type": "article",
        "og:site_name": app.config.html_title,
        "og:title": title,
        "og:description": summary,
        "og:image": site + IMAGE if site else context["pathto"](IMAGE, 1),
        "og:image:alt": f"Fair Rolls. {TAGLINE}.",
        "og:url": site and f"{site}{page}.html",
        "twitter:card": "summary_large_image",
        "description": summary,
        "credit": f"Fair Rolls {__version__}, CC BY 4.0",
    }
    context["metatags"] = context.get("metatags", "") + "".join(
        f'\n<meta {"property" if key.startswith("og:") else "name"}="{key}" '
        f'content="{html.escape(value)}">'
        for key, value in tags.items()
        if value
    )
