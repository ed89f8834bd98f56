"""Plotly figures, used by both the pages and the report."""
