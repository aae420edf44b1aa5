"""What labelled rows show about a rule."""
