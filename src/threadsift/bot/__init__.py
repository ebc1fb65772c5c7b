"""The bot: one policy, run once by `triage` or the Action, or all the time by `serve`."""
