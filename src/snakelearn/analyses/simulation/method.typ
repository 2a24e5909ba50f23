Each repetition draws $n$ Gaussian rows of $p$ columns with unit variances and the response
$y = X beta + sigma epsilon$, with standard normal $epsilon$. Every method sees the same draws and
fits an intercept. We record its error $Delta beta = hat(beta) - beta$ in two norms, the number of
variables selected (\#S), the true variables missed (\#FN), and whether it selects exactly the true
ones. The oracle is least squares on the true variables. A paired difference within two standard
errors of zero is a tie.
