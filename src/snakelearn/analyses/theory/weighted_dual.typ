With labels $y_i = plus.minus 1$ and $g = f + b$, the weighted SVM minimises
$n^(-1) sum_i w_i (1 - y_i g(x_i))_+ + lambda norm(f)^2$. Dividing by $2 lambda$ and writing
$C = 1 slash (2 n lambda)$ turns this into minimising $norm(f)^2 slash 2 + C sum_i w_i xi_i$
subject to $xi_i >= 0$ and $xi_i >= 1 - y_i g(x_i)$. With multipliers $alpha_i, eta_i >= 0$, the
Lagrangian is
$ L = 1/2 norm(f)^2 + sum_i (C w_i - alpha_i - eta_i) xi_i + sum_i alpha_i (1 - y_i g(x_i)). $
Since $f(x_i) = ⟨f, k(x_i, dot)⟩$, it is stationary in $f$, $b$ and $xi$ where
$ f = sum_i alpha_i y_i k(x_i, dot), quad sum_i alpha_i y_i = 0, quad alpha_i + eta_i = C w_i. $
Putting these back, with $Q_(i j) = y_i y_j k(x_i, x_j)$, leaves the dual: maximise
$ sum_i alpha_i - 1/2 alpha^top Q alpha quad "subject to" quad y^top alpha = 0, quad 0 <= alpha_i <= C w_i. $
The primal is convex with linear constraints, so its minimum equals this maximum.
quadprog minimises $alpha^top D alpha slash 2 - d^top alpha$ subject to $A^top alpha >= a$, so
$D = Q$, $d$ is all ones, $A = (y, I, -I)$ and $a = (0, 0, -C w)$, with the first constraint an
equality. It needs a positive definite $D$, and $Q$ can be singular. The solver therefore calls it
for successive steps in $alpha$, with a small ridge on the step, which leaves the optimum where it is.

The expression for $f$ is the representer form. It holds for any loss, since a part of $f$ orthogonal
to all the $k(x_i, dot)$ changes no $f(x_i)$ and only adds to the norm. With
$f = sum_i beta_i k(x_i, dot)$, the primal is to minimise over $beta$ and $b$
$ 1/2 beta^top K beta + C sum_i w_i (1 - y_i ((K beta)_i + b))_+. $
At the optimum, $alpha_i (y_i g(x_i) - 1 + xi_i) = 0$ and $eta_i xi_i = 0$.
Where $0 < alpha_i < C w_i$, $alpha_i$ and $eta_i$ are both positive, so $xi_i = 0$ and $y_i g(x_i) = 1$. Each
such row gives the intercept $b = y_i - sum_j alpha_j y_j k(x_j, x_i)$, and the solver takes their
median. Without such a row, the optimality conditions leave an interval for $b$, and it takes the
midpoint.
