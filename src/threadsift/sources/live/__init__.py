"""Live trackers: a connector for each service, and the sync that keeps their threads in the store."""
