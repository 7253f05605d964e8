"""Read Maven builds, offline."""
