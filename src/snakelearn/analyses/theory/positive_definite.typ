A symmetric function $k$ is a positive definite kernel if
$sum_(i, j) a_i a_j k(x_i, x_j) >= 0$ for all points $x_i$ and real $a_i$: every matrix
$K_(i j) = k(x_i, x_j)$ is positive semi-definite. An inner product of features is one, because
$ sum_(i, j) a_i a_j ⟨phi.alt(x_i), phi.alt(x_j)⟩ = norm(sum_i a_i phi.alt(x_i))^2 >= 0. $
So is a sum of two kernels, because $a^top (K_1 + K_2) a = a^top K_1 a + a^top K_2 a >= 0$.

The window that is 1 where $abs(x - x') < sigma$ and 0 elsewhere is not. At the points $0$,
$0.6 sigma$ and $1.2 sigma$ its matrix is
$ K = mat(1, 1, 0; 1, 1, 1; 0, 1, 1), $
and $a = (1, -sqrt(2), 1)^top$ gives $K a = (1 - sqrt(2)) a$, a negative eigenvalue.
