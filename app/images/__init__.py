"""Rows that are pictures: their pixels and the weights that read them as images, and drawings as rows."""
