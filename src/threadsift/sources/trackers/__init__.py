"""A folder for each tracker, with the reader of its exports and its live API. `registry` lists them."""
