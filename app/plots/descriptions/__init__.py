"""The figures in words, for a screen reader. Each says what its picture shows, and no more."""
