"""Extraction from one file to another, shared by `span-aste extract` and `allennlp predict`."""
