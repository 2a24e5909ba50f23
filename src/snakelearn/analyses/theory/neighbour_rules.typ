Let $V_c$ be the volume of the ball around $x$ that reaches the $k$th nearest of the $n_c >= k$ rows
of class $c$. The density estimate $k slash (n_c V_c)$ and the prior $n_c slash n$ have the product
$k slash (n V_c)$. So the density rule predicts the class that first collects $k$ rows as the ball
grows. Suppose that no two distances tie.

With $k = 1$ that is the class of the nearest row, as in the vote of one, for any number of classes.
With two classes, exactly one of them has at least $k$ of the $2 k - 1$ nearest rows. It collects
$k$ rows first and it holds the majority, so the density rule with $k$ is the vote of $2 k - 1$.
It need not be the vote of $k$: of the classes 1, 2, 2, 1, 1, nearest first, class 2 wins the vote
of three, but class 1 is the first to collect three.

With more classes the two can differ. If the rows, nearest first, are of classes 1, 1, 1, 2, 2, 3,
3, 2, 2, then class 1 wins the vote of seven, but class 2 is the first to collect four. They agree
again if all the densities use one ball, of volume $V$, that holds $k$ rows in all and $k_c$ of
class $c$: prior times density is then $k_c slash (n V)$, which is the vote itself.
