A study compares some or all of these classifiers.
Discriminant analysis takes class $c$ to be normal with mean $mu_c$, precision matrix $Theta_c$ and
prior $pi_c = n_c slash n$, and predicts the class with the largest
$ log pi_c + 1/2 log det Theta_c - 1/2 (x - mu_c)^top Theta_c (x - mu_c). $
The graphical lasso estimates the precision from a covariance $S$ of the standardised features,
pooled over the classes (LDA) or of one class (QDA), by minimising
$ -log det Theta + tr(S Theta) + rho sum_(i, j) |theta_(i j)|, $
with the terms $i = j$ left out if the diagonal is free. The SVM has the kernel
$exp(-gamma norm(x - x')^2)$, and its classes meet in pairs.

The density rules predict the class with the largest $pi_c hat(f)_c (x)$. A kernel density of one
feature has as its bandwidth $h$, the kernel's standard deviation, the minimiser of
$ integral hat(f)_h (x)^2 dif x - 2/n_c sum_i hat(f)_(h, -i) (x_i), $
where $hat(f)_(h, -i)$ leaves out row $i$ with its copies or its group, and then counts in proportion
to the rows that remain. Tied values can send this criterion to $-oo$ at $h = 0$. So $h$ is at least
half the usual step between values, and with many ties a local minimum is preferred to that floor.
The nearest-neighbour (k-NN)
density is $k slash (n_c V_c)$, where $V_c$ is the volume of the ball that reaches the $k$th nearest
row of the class. The vote takes the commonest class among the $k$ nearest rows. In both, ties go
to the later class.

Imputation, scaling and tuning are repeated inside each training fold. Inner cross-validation
chooses $rho$ by the Brier score, and $C$, $gamma$ and $k$ by the error rate.
