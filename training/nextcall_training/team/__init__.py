"""Training on a team's own repositories: `run.train` is the entry point.

`archives` and `replacing` also serve `nextcall model`, so they need nothing from the `train` extra.
"""


class TeamError(Exception):
    """Says in one line what went wrong, and what to do about it."""
