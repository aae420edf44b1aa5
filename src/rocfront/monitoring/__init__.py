"""Watching a rule on new rows, from sums that any number of chunks or partitions add up to."""
