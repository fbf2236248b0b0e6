"""The texts that the built-in claims come from."""

PRINCE = "S. Prince, Understanding Deep Learning, chapter 3"


def peyre(section: str) -> str:
    """A section of the chapter on shallow learning."""
    return f"G. Peyré, Mathematical Foundations of Data Science, §{section}"
