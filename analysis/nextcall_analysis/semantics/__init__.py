"""What names and types mean, given a module and its libraries."""
