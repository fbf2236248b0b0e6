"""Proposing proofs from facts about all values, as the steps of a theorem need."""
