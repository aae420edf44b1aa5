"""Evolving classifiers: the models as search problems, smoothing, and the baseline."""
