"""Scores a model, and compares two. No PyTorch here."""
