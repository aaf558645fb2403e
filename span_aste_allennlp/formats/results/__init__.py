"""What extraction writes."""
