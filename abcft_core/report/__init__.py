"""A report for stakeholders: one HTML file, and its tables as an Excel workbook."""
