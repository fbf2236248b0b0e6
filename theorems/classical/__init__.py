"""Every classical theorem that a built-in claim or the harness cites, as a formula, once."""
