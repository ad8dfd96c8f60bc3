"""How to cite the report. `CITATION.cff` is the one source."""

from dataclasses import dataclass
from pathlib import Path

import yaml


@dataclass(frozen=True)
class Citation:
    """The facts that a reference needs. `url` is empty if the book has no address."""

    title: str
    authors: tuple[str, ...]
    version: str
    year: str
    url: str

    @classmethod
    def read(cls, site_url: str) -> "Citation":
        """From the report in the working directory."""
        cff = yaml.load(Path("CITATION.cff").read_bytes(), yaml.BaseLoader)
        authors = tuple(
            author.get("name") or f"{author['given-names']} {author['family-names']}"
            for author in cff["authors"]
        )
        return cls(cff["title"], authors, cff["version"], cff["date-released"][:4], site_url)

    @property
    def text(self) -> str:
        """As plain text."""
        authors = ", ".join(self.authors)
        return f"{authors} ({self.year}). {self.title}. Version {self.version}. {self.url}".strip()

    @property
    def bibtex(self) -> str:
        """As a BibTeX entry."""
        fields = {
            "author": " and ".join(f"{{{author}}}" for author in self.authors),
            "title": f"{{{self.title}}}",
            "year": self.year,
            "note": f"Version {self.version}",
            "url": self.url,
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@misc{{fairroll,\n{lines}}}"
