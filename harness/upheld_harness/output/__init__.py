"""Sections, tables and plots as data."""

__all__: list[str] = []
