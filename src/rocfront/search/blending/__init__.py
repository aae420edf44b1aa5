"""Fitting the default evolved model, whose parts and sizes are chosen by cross-validation."""
