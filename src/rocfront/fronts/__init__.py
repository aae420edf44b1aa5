"""The Front record."""
