"""Brings together what people ask for: the same request, topics of near requests, and the product's themes."""
