"""Numbers computed from rates."""
