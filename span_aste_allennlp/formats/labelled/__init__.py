"""Labelled data, a module for each format."""
