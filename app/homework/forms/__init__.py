"""The form that sets homework, and the ways into it."""
