"""A run as a Jupyter notebook. Its text is in templates/exports, and `cells/` holds the code beside the engine's."""
