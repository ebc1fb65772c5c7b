"""GitLab's issues."""
