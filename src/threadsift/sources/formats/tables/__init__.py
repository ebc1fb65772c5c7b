"""Any table with a title or a text column: CSV, TSV, workbooks, HTML, and flat JSON records."""
