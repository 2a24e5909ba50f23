"""Linear and Gaussian SVMs, tuned by cross-validation and compared on held-out rows."""
