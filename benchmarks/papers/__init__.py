"""The experiments of the two papers. docs/papers.md says how to run them."""
