"""What decides: the models that read a row, and the rules that turn it into a decision."""
