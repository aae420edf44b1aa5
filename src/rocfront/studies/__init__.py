"""The experiment runner, which compares evolving a front with moving a threshold."""
