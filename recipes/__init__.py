"""How the bundled model is made. Not in the wheel."""
