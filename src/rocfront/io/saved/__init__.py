"""Rule files and front files."""
