"""Choosing, certifying and comparing."""
