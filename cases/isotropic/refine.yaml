# Continues out/isotropic on twice the grid, with half the Kolmogorov scale, and gathers statistics.
#
# Expect an energy of about 0.53, a mean dissipation within 3% of the power, a Taylor-scale Reynolds
# number of 63, and a skewness of -0.49 and a flatness of 4.5 for the longitudinal derivatives. It
# takes about three minutes on one core, and writes 110 MB.
title: Forced isotropic turbulence, refined
equation: navier-stokes
constants: {power: 0.1, eta: 0.032}

grid:
  points: [128, 128, 128]

physics:
  viscosity: (power*eta^4)^(1/3)

initial:
  from: out/isotropic
  time: 0

forcing:
  velocity: {constant_power: {power: power, band: [0.5, 2.5]}}

time:
  end: 50

output:
  directory: out/isotropic-refined
  series: {every: 0.25}
  spectra: {every: 5}
  statistics: {every: 1, start: 11}
  snapshots:
    - {every: 25, start: 25, fields: [velocity, q_criterion], precision: single}
    - {name: movie, every: 0.25, fields: [vorticity_z], plane: {z: 0}, precision: single}
