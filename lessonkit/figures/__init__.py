"""What a figure is made of. Nothing here knows of the cache or of processes."""
