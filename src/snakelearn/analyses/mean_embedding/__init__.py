"""The kernel mean embeddings of two classes on a plane."""
