"""Records to counts and rates."""
