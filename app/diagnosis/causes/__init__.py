"""The causes. Each function looks for one in the symptoms, and yields a `Suspect` if it may be at work."""
