"""The public functions and classes. They check, call down and present."""
