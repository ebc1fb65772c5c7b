"""Discourse's topics."""
