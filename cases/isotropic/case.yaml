# Spins up isotropic turbulence on a coarse grid, for refine.yaml to continue on a finer one. The
# viscosity follows from the power and the wanted Kolmogorov scale, eta.
#
# Expect a steady state from t = 15, with an energy of about 0.47, a mean dissipation equal to the
# power, a Taylor-scale Reynolds number of 35 and kmax eta = 1.34. It takes about 6 s on one core.
title: Forced isotropic turbulence
equation: navier-stokes
constants: {power: 0.1, eta: 0.064}

grid:
  points: [64, 64, 64]

physics:
  viscosity: (power*eta^4)^(1/3)

initial:
  velocity: {random: {energy: 0.3, peak: 2, seed: 1}}

forcing:
  velocity: {constant_power: {power: power, band: [0.5, 2.5]}}

time:
  end: 40

output:
  series: {every: 0.25}
  spectra: {every: 5}
  statistics: {every: 1, start: 15}
