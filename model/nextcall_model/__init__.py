"""From a site to ranked suggestions: usage counts, signals, the model format and inference."""
