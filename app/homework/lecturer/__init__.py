"""What a lecturer does with homework that has been set: reading, changing, printing and downloading it."""
