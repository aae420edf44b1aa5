"""Multi-objective optimisers. They minimise vectors in a box and know nothing of classifiers."""
