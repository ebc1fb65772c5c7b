"""Readers for the public data sets, each giving labelled threads."""
