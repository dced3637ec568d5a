"""Training the dependency parser."""
