"""What is known of a request or a thread: its lines, its demand and its outcome."""
