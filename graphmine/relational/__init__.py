"""Similarity graphs, their relational features and the linear SVM that ranks pairs."""
