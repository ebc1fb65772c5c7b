"""`analyze` on Ray Data. It needs the `ray` extra."""
