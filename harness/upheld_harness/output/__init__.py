"""Sections and tables as data, and their renderings. No rendering is ever read back.

parts        tables, headlines and sections
text         those as Markdown, for a terminal or a README
scores       the tables and the JSON of any scored suite
comparisons  the tables of systems on the same cases
thresholds   the tables of a sweep
plots, cases what only the HTML page shows
"""

from .parts import Block, Headline, Link, Section, Table, cases_link, percent
from .text import markdown

__all__ = ["Block", "Headline", "Link", "Section", "Table", "cases_link", "markdown", "percent"]
