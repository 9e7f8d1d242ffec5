"""Reading users' files, and writing them back with more columns."""
