"""The hidden first lines by which the bot knows its own posts. Light, since the webhook's handler imports it."""

COMMENT = "<!-- threadsift comment -->"
DIGEST = "<!-- threadsift digest -->"
