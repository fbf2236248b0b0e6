"""Frank–Wolfe, and Barron's theorem by optimisation."""
