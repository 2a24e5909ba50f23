The graphical lasso minimises $-log det Theta + tr(S Theta) + rho sum_(i, j) |theta_(i j)|$. With
$W = Theta^(-1)$, its optimality condition is $W - S - rho Gamma = 0$, where $gamma_(i j)$ is the
sign of $theta_(i j)$, or any number in $[-1, 1]$ if that is zero. The diagonal of $Theta$ is
positive, so $w_(j j) = s_(j j) + rho$, or $s_(j j)$ if the diagonal is not penalised. Set one
variable apart as block 2. The last column of $W Theta = I$ is
$ W_11 theta_12 + w_12 theta_22 = 0, quad w_12^top theta_12 + w_22 theta_22 = 1. $
With $beta = -theta_12 slash theta_22$, the first equation says $w_12 = W_11 beta$. The signs of
$beta$ are opposite to those of $theta_12$, so the optimality condition becomes the block equation
$ W_11 beta - s_12 + rho "sign"(beta) = 0, $
where a zero in $beta$ again takes any sign in $[-1, 1]$.
This is the lasso of item 5 with $G = W_11$, $c = s_12$ and $lambda = rho$. The algorithm solves it
for each column in turn and sets $w_12 = W_11 beta$, until $W$ settles. The second equation then gives
$ theta_22 = 1 / (w_22 - w_12^top beta), quad theta_12 = -theta_22 beta. $
For a normal vector with covariance $W$, $beta$ holds the coefficients of the last variable's
regression on the others, and $1 slash theta_22$ is the residual variance. The correlation of
variables $i$ and $j$ given the rest is $-theta_(i j) slash sqrt(theta_(i i) theta_(j j))$, so a
zero in $theta_12$ means conditional independence: a missing edge of the graph.
