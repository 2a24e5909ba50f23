"""Monte Carlo comparison of sparse regression methods on a known linear model."""
