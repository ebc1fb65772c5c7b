"""A reader for each kind of file: JSON, XML, tables, mail, Slack, Parquet and documents."""
