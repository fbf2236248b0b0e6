"""Proofs whose difficulty is in their quantifiers."""
