A feature map of a kernel $k$ is a function $phi.alt$ with $k(x, y) = phi.alt(x) dot phi.alt(y)$.
On the plane,
$ (x dot y)^2 = x_1^2 y_1^2 + 2 x_1 x_2 y_1 y_2 + x_2^2 y_2^2, $
so $phi.alt(x) = (x_1^2, sqrt(2) x_1 x_2, x_2^2)$. Since
$(x dot y + 1)^2 = (x dot y)^2 + 2 x dot y + 1$, that kernel adds the terms of lower degree:
$ psi(x) = (x_1^2, sqrt(2) x_1 x_2, x_2^2, sqrt(2) x_1, sqrt(2) x_2, 1). $
In $p$ dimensions the same expansion gives every $x_i^2$, and $sqrt(2) x_i x_j$ for every $i < j$.
