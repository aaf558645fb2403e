"""The networks, in plain torch.

A list of spans is a tensor of (row in the batch, first word, last word).
"""
