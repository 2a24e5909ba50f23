Each repetition draws $n$ Gaussian rows of $p$ columns with unit variances and the response
$y = X beta + sigma epsilon$, with standard normal $epsilon$. Every method sees the same draws and
fits an intercept. We record its error $Delta beta = hat(beta) - beta$ in two norms, the number of
variables selected (\#S), the true variables missed (\#FN), and whether it selects exactly the true
ones. A paired difference within two standard errors of zero is a tie. A study compares some of the
methods below; the *oracle* is least squares on the true variables.

On standardised columns and response, the penalised methods minimise
$ 1/(2n) norm(y - X b)^2 + lambda sum_j w_j (alpha abs(b_j) + (1 - alpha)/2 b_j^2), $
with $lambda$ chosen by cross-validation. The *lasso* has $alpha = 1$ and $w_j = 1$, and the
*elastic net* has $alpha = 1 slash 2$. The *adaptive lasso* has $alpha = 1$ and
$w_j prop 1 slash abs(tilde(b)_j)$, for the least-squares fit $tilde(b)$ (a ridge fit when $p >= n$).

Sure independence screening (*SIS*) keeps the $d = floor(n slash log n)$ columns most correlated with
$y$. It fits a SCAD path ($a = 3.7$) to them and takes the point with the least
$"RSS" slash sigma^2 + k log n$, where $k$ counts the variables selected. *Iterated SIS* starts from
$floor(2d slash 3)$ columns, and after each fit refills to $d$ with those whose coefficient is largest
in size when added alone to those selected. It stops at a repeated set, at $d$ selected or after ten
rounds. *HOLP stepwise* ranks the columns, centred and of unit length, by
$abs(X^top (X X^top + r I)^(-1) y)$ with $r = 0.05$. From the
top 2, 4, 8 and 16, and from the top 2 with the column that the 16 explain best, it adds and deletes
columns by their change in RSS. Its best model is the set that, of those visited,
has the least value of a modified extended BIC,
$ "RSS"/sigma^2 + k log F + 2 gamma sum_(j=1)^k log^+ (p/(max(j, 8))), $
where $log^+$ is the logarithm's positive part, $gamma = 1.28$ and
$F = max(e^2, ("TSS" - "RSS") slash (k sigma^2))$. All three are given the true
$sigma$.

HOLP stepwise then gives each column a posterior probability $pi$ of being true, given the rest of
the best model. A priori its effect is that of another member, with either sign, or is normal with
the members' mean square, each with odds $1 slash (p - k + 1)$. It keeps the columns with
$pi > 1 slash 2$, or all with $pi > 0.02$ if the probabilities of the others sum to more than
$0.15 k$. The fit is least squares with a ridge penalty for each column, which alone would shrink a
member by the factor $min(1, 3 pi slash 2)$, and a newcomer to $pi$ times its posterior mean under the
normal prior. An empty best model stays empty. The constants of HOLP stepwise were chosen on
simulated designs that include the shipped factor design, with seeds other than the shipped one.
