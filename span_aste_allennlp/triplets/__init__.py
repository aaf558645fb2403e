"""The triplet task without torch: decoding, scoring and kinds of error."""
