"""What finds fronts."""
