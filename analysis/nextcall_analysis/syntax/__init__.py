"""What a source file says, from its text alone."""
