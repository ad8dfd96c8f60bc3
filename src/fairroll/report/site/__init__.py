"""Assemble and build the website: staging, generated pages and the Sphinx extension."""
