"""Read Gradle builds without running their scripts."""
