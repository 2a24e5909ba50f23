"""Several classifiers on the same folds, each tuned inside them."""
