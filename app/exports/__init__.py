"""What can be taken away from a run: its document, a self-contained link, tables, and the model as code."""
