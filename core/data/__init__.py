"""From a table's columns to training examples."""
