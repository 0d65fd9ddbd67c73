# A manufactured solution in a periodic box: u = sin(y) exp(sin(x) + cos(z)).
#
# Expect a max_error of round-off, below 1e-13. The error falls exponentially with the grid: try
# --set 'grid.points=[12,12,12]', or --set poisson.laplacian=finite-difference for second order.
title: Periodic Poisson problem with a known solution
equation: poisson

grid:
  points: [64, 64, 64]

poisson:
  source: "(cos(x)^2 - sin(x) + sin(z)^2 - cos(z) - 1)*sin(y)*exp(sin(x) + cos(z))"
  exact: "sin(y)*exp(sin(x) + cos(z))"
  inputs: true
