Each item derives a result in the conventions that the analyses use, and then checks it with their
code, on a worked example or on simulated data. A check passes when
$ abs("computed" - "expected") <= "tolerance". $
The tolerance allows for rounding in an identity, for the stopping rule in a solver's answer, and
for five standard errors in a Monte Carlo estimate.
