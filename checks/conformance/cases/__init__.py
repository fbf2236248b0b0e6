"""The cases that each check asks: designed ones, smallest first, and then random ones."""
