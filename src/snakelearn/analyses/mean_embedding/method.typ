The empirical mean embedding of class $c$, with $n_c$ rows, is the function

$ hat(mu)_c (t) = 1 / n_c sum_(i: y_i = c) exp(-norm(t - x_i)^2 / (2 sigma^2)). $

On the plane, dividing it by $2 pi sigma^2$ gives a kernel density estimate. So the sign of the difference of
two embeddings estimates the Bayes rule for equally likely classes. Up to its norm, that difference
is also the witness function of the maximum mean discrepancy.
