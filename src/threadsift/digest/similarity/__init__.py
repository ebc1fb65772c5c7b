"""How near two texts are, by their words and by their meaning."""
