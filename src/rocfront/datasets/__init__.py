"""Synthetic data from the papers. Each function returns ``(X, y)``."""

from rocfront.datasets.chess import make_gaussian_chess, make_irregular_chess
from rocfront.datasets.three_class import make_three_class

__all__ = ["make_gaussian_chess", "make_irregular_chess", "make_three_class"]
