"""Finds everything that was asked for: whole threads, and the asks inside other threads."""
