The empirical mean embedding of class $c$, with $n_c$ rows, is the function

$ hat(mu)_c (t) = 1 / n_c sum_(i: y_i = c) exp(-norm(t - x_i)^2 / (2 sigma^2)). $

Up to the factor $2 pi sigma^2$, it is a kernel density estimate. So the sign of the difference of
two embeddings estimates the Bayes rule for equally likely classes. That difference is also the
witness function of the maximum mean discrepancy.
