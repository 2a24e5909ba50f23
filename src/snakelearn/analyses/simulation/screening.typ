Sure independence screening (*SIS*) keeps the $d = floor(n slash log n)$ columns most correlated with
$y$. It fits a SCAD path to them and takes the point with the least
$"RSS" slash sigma^2 + k log n$, where $k$ counts the variables selected. *Iterated SIS* starts from
$floor(2d slash 3)$ columns, and after each fit refills to $d$ with those whose coefficient is largest
when added alone. *HOLP stepwise* ranks the columns by $abs(X^top (X X^top + r I)^(-1) y)$. From the
top 2, 4, 8 and 16 it adds and deletes columns by their change in RSS, and refits by least squares
the set with the least extended BIC,
$ "RSS"/sigma^2 + k log F + 2 gamma sum_(j=1)^k log^+ p/max(j, 8), $
where $gamma = 1.28$ and $F = max(e^2, ("TSS" - "RSS") slash k sigma^2)$. All three are given the true
$sigma$.
