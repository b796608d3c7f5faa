"""From a study to the geometry of its figure."""
