"""Corpus, datasets, the network, training, export and evaluation."""
