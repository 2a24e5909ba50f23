The maximum mean discrepancy is the distance between the mean embeddings of two distributions.
Under a Gaussian or Matérn kernel it is zero only if they are the same; other kernels can miss a
difference, as the linear one misses any that leaves the means equal.
From samples $x_1, dots, x_m$ and $y_1, dots, y_n$, an unbiased estimate of its square is

$ "MMD"^2 = (sum_(i != j) k(x_i, x_j)) / (m (m - 1)) + (sum_(i != j) k(y_i, y_j)) / (n (n - 1))
  - (2 sum_(i, j) k(x_i, y_j)) / (m n). $

If the distributions are the same, the labels are exchangeable. So the labels are permuted $B$
times, and $p = (1 + "hits") \/ (1 + B)$, where a hit is a statistic at least as large as the
observed one. Where the rows are images, the test can also use an image kernel: the Gaussian averaged
over small shifts of both images.
