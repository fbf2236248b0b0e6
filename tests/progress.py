import re


def without_progress(standard_error):
    """Whether a run is long enough to report its progress depends on the machine."""
    return re.sub(r"(?m)^[\w ]+:[\d ,of]* after \d+ s\n", "", standard_error)
