On standardised columns and response, the penalised methods minimise
$ 1/(2n) norm(y - X b)^2 + lambda sum_j w_j (alpha abs(b_j) + (1 - alpha)/2 b_j^2), $
with $lambda$ chosen by cross-validation. The *lasso* has $alpha = 1$ and $w_j = 1$, and the
*elastic net* has $alpha = 1 slash 2$. The *adaptive lasso* has $alpha = 1$ and
$w_j prop 1 slash abs(tilde(b)_j)$, for the least-squares fit $tilde(b)$ (a ridge fit when $p >= n$).
