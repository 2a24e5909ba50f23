"""Two-class logistic regression with an L1 penalty, checked against glmnet."""
