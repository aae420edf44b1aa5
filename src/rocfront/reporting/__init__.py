"""Results in words and tables, for the terminal, the notebook and the page alike."""
