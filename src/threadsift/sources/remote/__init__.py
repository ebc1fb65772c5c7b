"""What the trackers' live APIs share: the HTTP client, tokens, faults, and what a connector offers."""
