"""The problem: rows, classes, decisions, costs and limits."""
