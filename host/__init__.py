"""Prepares AllenNLP 2.10.1 for current Python, torch and transformers at build time."""
