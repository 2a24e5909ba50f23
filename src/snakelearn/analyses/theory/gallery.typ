Fifteen points lie on each side of a parabola. By item 4, a row with $y_i g(x_i) < 1$ has
$alpha_i = C$ and a row with $y_i g(x_i) > 1$ has $alpha_i = 0$, so every violator is a support vector, and every
other support vector is on its margin. A smaller $C$ makes violations cheaper, and the margin
$1 slash norm(f)$ can only widen.

A hard margin needs the classes to be separable in the feature space, and its primal and dual meet
where $norm(f)^2 = sum_i alpha_i$. The kernel
$x dot x' + (x dot x')^2$ with an intercept gives all the quadratics, the parabola among them. A
Gaussian kernel separates any distinct points, since its matrix is non-singular. Under the narrow
$exp(-5 norm(x - x')^2)$, a row has little say beyond its own neighbourhood, so most rows are
support vectors and $g$ falls back to the intercept between them. The wide
$exp(-norm(x - x')^2 slash 5)$ needs few, and gives a smooth boundary.
