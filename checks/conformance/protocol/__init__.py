"""The JSON Lines protocol: the harness's end, and the worker that speaks it for a Python adapter."""
