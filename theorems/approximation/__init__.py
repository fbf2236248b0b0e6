"""Universal approximation."""
