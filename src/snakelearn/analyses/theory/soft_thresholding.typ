For $a > 0$, the function $a beta^2 slash 2 - c beta + lambda abs(beta)$ is least where
$c - a beta = lambda s$, with $s$ the sign of $beta$, or any number in $[-1, 1]$ if $beta = 0$. So
$ beta = S(c, lambda) / a, quad S(c, lambda) = "sign"(c) (abs(c) - lambda)_+. $
The lasso minimises $norm(y - X beta)^2 slash (2 n) + lambda norm(beta)_1$. With
$G = X^top X slash n$ and $c = X^top y slash n$, that is
$beta^top G beta slash 2 - c^top beta + lambda norm(beta)_1$ plus a constant. In $beta_j$ alone, if $G_(j j) > 0$,
it has the form above, which gives the coordinate update
$ beta_j <- S(c_j - sum_(l != j) G_(j l) beta_l, lambda) / G_(j j). $
The smooth part is convex and the penalty is a sum over coordinates, so a point that no update
moves is a minimum.

The logistic lasso has $y_i$ equal to 0 or 1, standardised columns, scores
$eta_i = beta_0 + x_i^top beta$, and minimises
$ 1/n sum_i (log(1 + e^(eta_i)) - y_i eta_i) + lambda norm(beta)_1. $
At the current scores $tilde(eta)_i$, with $p_i = 1 slash (1 + e^(-tilde(eta)_i))$, row $i$'s loss
has slope $p_i - y_i$ and curvature $v_i = p_i (1 - p_i)$. To second order, and up to a constant,
the mean loss is then
$ 1/(2 n) sum_i v_i (z_i - eta_i)^2, quad z_i = tilde(eta)_i + (y_i - p_i) / v_i. $
With the penalty, that is a lasso with $G = X^top V X slash n$ and $c = X^top V z slash n$, where $V$ is the diagonal matrix of
the $v_i$ and $X$ has gained a column of ones whose penalty is 0.
The algorithm solves it by coordinate updates, halves the step to that
solution until the true objective falls enough, and repeats until the optimality conditions hold.
Those depend on the slope alone, so it may reuse $G$ while progress is quick.
