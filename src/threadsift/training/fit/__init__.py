"""Training loops, and the search for their settings."""
