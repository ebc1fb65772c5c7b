"""From labelled threads to examples and batches."""
