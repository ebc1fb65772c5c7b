"""The experiments of the two papers. README.md says how to run them."""
