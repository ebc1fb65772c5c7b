"""What the readers of all formats and trackers share: fields, dates, states, encodings and HTML."""
