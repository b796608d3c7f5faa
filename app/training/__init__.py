"""Running the engine: one loop, its state, and faster ways to the same results."""
