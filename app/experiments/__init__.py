"""Questions that take many trainings to answer. Each has a folder, and `catalogue.py` lists them."""
