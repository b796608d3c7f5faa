"""A problem as a page shows it: its tables, its picture, its working and its hints."""
