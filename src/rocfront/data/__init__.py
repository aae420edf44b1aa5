"""Checked in-memory inputs, conditions and errors; splits and feature preparation."""
