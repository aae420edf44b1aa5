"""The routes to one rule."""
