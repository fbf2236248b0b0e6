"""From the claims that a user names to a record of their verdicts."""
