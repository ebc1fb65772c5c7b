"""Chat exports. Each turns its messages into those of `conversations`, which makes the threads."""
