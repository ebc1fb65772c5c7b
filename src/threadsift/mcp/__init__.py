"""A Model Context Protocol server, by which an agent reads a digest and records decisions."""
