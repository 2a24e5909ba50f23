Each label is predicted one against all: every class $k$ gets a decision function $f_k$, fitted
with $s_i = +1$ for its own rows and $s_i = -1$ for the others, and the largest $f_k (x)$ wins.
The Gaussian SVM uses the kernel $exp(-gamma norm(x - x')^2)$, on raw or on standardised features,
and minimises
$ 1/2 norm(g)^2 + C sum_i (1 - s_i f(x_i))_+, quad f = g + b. $
The L1 SVM is linear in the standardised features, and minimises
$ norm(w)_1 + C sum_i (1 - s_i f(x_i))_+^2, quad f(x) = w dot x + b. $
SMOTE first tops up a label's smaller classes with points drawn between neighbouring rows, inside
each training fold. The chain fits L1 SVMs in the order of the labels, and adds the earlier labels
to the features: the true ones in training, and its own predictions for any row that it is scored
on. Each label's $C$ and $gamma$ are those of least cross-validated error on the training rows.

For $n$ test rows with $L$ labels $y_(i l)$ each,
$ "exact match" = 1/n sum_i product_l bb(1){hat(y)_(i l) = y_(i l)}, quad
  "Hamming loss" = 1/(n L) sum_(i, l) bb(1){hat(y)_(i l) != y_(i l)}, $
and the Hamming score is one minus the loss.
