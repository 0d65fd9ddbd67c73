# Small random eddies merge into ever fewer and larger vortices.
#
# Expect the energy to stay near 0.49 while the enstrophy falls from 250 to 27 and the integral
# scale grows sixfold. The last spectrum falls like k^-5 between k = 15 and 80. It takes about 17 s
# on one core.
title: Decaying two-dimensional turbulence
equation: navier-stokes

grid:
  points: [512, 512]

physics:
  viscosity: 0
  hyperviscosity: {laplacian_power: 4, coefficient: 5e-17}

initial:
  velocity: {random: {energy: 0.5, peak: 20, seed: 1}}

time:
  end: 15

output:
  series: {every: 0.1}
  spectra: {every: 1}
  snapshots: {every: 1, fields: [vorticity], precision: single}
