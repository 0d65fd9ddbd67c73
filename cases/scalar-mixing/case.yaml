# Isotropic turbulence stirs a passive scalar whose mean rises along x.
#
# Expect a steady state from t = 17, with a variance of about 2, and production and dissipation
# both about 0.5. The scalar is nearly Gaussian, but forms ramps and cliffs: dthetadx has a skewness of
# 1.6 and a flatness of 9, against 3.9 for dudx. It takes about 17 s on one core.
title: Mixing across a mean scalar gradient
equation: navier-stokes
constants: {nu: 0.014, Sc: 0.7}

grid:
  points: [64, 64, 64]

physics:
  viscosity: nu
  scalars:
    theta: {diffusivity: nu/Sc, gradient: [1, 0, 0]}

initial:
  velocity: {random: {energy: 0.3, peak: 2, seed: 1}}

forcing:
  velocity: {constant_power: {power: 0.1, band: [0.5, 2.5]}}

time:
  end: 64

output:
  series: {every: 0.25}
  spectra: {every: 10}
  statistics: {every: 1, start: 17}
  snapshots: {every: 20, fields: [theta], precision: single}
