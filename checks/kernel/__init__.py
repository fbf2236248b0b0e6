"""All that a verdict trusts. It imports the standard library, python-flint and z3, and nothing else."""
