"""The engine's results, sooner. tests/training/fast holds each module to its plain version."""
