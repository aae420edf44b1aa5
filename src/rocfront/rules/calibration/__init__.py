"""Making a model's probabilities trustworthy."""
