"""A class list as the lecturer gave it, often a gradebook's export, and the same file with the marks in it."""
