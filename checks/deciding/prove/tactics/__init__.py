"""Ways to reduce a sequent to others. Each yields plans, and may take for granted that the goal is defined."""
