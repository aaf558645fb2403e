"""Shows records to people: as one HTML page, and in a notebook."""
