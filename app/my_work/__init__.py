"""Everything that belongs to one key: its runs, and the classes that it leads or has joined."""
