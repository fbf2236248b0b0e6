"""Ways to reduce a problem to others. Each yields plans: lists of problems that together imply the original.

A tactic may take for granted that the goal is defined wherever the hypotheses hold.
"""
