"""Sentences, words and word pieces, all with offsets."""
