"""Smaller and faster models: export, quantise, distil."""
