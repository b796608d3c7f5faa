"""What can be said about data or a model without training it."""
