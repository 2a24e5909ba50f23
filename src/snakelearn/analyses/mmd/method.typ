The maximum mean discrepancy is the distance between the mean embeddings of two distributions.
From samples $x_1, dots, x_m$ and $y_1, dots, y_n$, an unbiased estimate of its square is

$ "MMD"^2 = (sum_(i != j) k(x_i, x_j)) / (m (m - 1)) + (sum_(i != j) k(y_i, y_j)) / (n (n - 1))
  - (2 sum_(i, j) k(x_i, y_j)) / (m n). $

If the distributions are the same, the labels are exchangeable. So the labels are permuted $B$
times, and $p = (1 + "hits") \/ (1 + B)$, where a hit is a statistic at least as large as the
observed one. The image kernel is the Gaussian averaged over small shifts of both images.
