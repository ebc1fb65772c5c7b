"""Measurements of the installed command. They are not part of the package."""
