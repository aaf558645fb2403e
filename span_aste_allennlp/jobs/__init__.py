"""Long jobs from files to files: their progress, their failures, and resuming them."""
