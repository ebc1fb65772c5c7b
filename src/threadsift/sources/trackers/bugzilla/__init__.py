"""Bugzilla's bugs."""
