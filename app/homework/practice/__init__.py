"""Practice, which stores nothing and so needs no server."""
