"""Testing limits on rows that played no part in finding or ordering the rules."""
