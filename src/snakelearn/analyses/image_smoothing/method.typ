The $n$ pixel values $y$ are regressed on the pixel centres $t_i$, scaled so that the longer side is 1. The fit
minimises $n^(-1) sum_i (y_i - f(t_i))^2 + lambda norm(f)^2$, with no intercept, under Matérn's kernel
of order 3/2 in the distance $r$:

$ k(r) = (1 + sqrt(3) r \/ rho) exp(-sqrt(3) r \/ rho), quad (K + n lambda I) alpha = y. $

The fit $f(t) = sum_i alpha_i k(norm(t - t_i))$ can be read at any position. An
eigendecomposition of $K$ solves for every $lambda$. It also gives the diagonal of the smoother
$S$ that maps $y$ to its fitted values, and so each leave-one-out residual,
$(y_i - f(t_i)) \/ (1 - S_(i i))$, at the same $n lambda$ and with no refitting.
The trace of $S$ counts degrees of freedom.
