from checks.deciding.translate import Translation


def term_of_expression(expression, meanings=None):
    """One expression alone. A symbol that `meanings` does not give becomes the variable of its name."""
    return Translation(expression, meanings=meanings).term(expression)
