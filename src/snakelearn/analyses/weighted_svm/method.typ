With labels $y_i = plus.minus 1$ and weights $w_i >= 0$, the classifier $g = f + b$ minimises
$n^(-1) sum_i w_i (1 - y_i g(x_i))_+ + lambda norm(f)^2$ over the kernel's function space. Put
$C = 1 \/ (2 n lambda)$ and $f = sum_j beta_j K(x_j, dot)$. The primal and its dual are

$ min_(beta, b) quad 1/2 beta^top K beta + C sum_i w_i (1 - y_i ((K beta)_i + b))_+, $

$ max_alpha quad sum_i alpha_i - 1/2 sum_(i, j) alpha_i alpha_j y_i y_j K_(i j), quad
  0 <= alpha_i <= C w_i, quad sum_i alpha_i y_i = 0. $

quadprog solves the dual, and $b$ is the median of $y_i - sum_j alpha_j y_j K_(i j)$ over the rows
with $0 < alpha_i < C w_i$, or the middle of its optimal interval if there is no such row.
SciPy's L-BFGS solves the primal by the method of multipliers, knowing
nothing of the dual's answer.
