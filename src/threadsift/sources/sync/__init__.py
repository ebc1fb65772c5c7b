"""Brings a live tracker's threads into the store, and reads them from there."""
