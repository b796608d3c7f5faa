"""What the command starts: workers, background processes, and jobs on the database."""
