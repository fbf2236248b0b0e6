"""The Barron seminorm, and Barron's theorem by sampling."""
