"""Jira's issues. Its CSV and "Excel" exports are read as tables."""
