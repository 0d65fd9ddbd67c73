# Horizontal vortices decay in a stable stratification. The scalar b is the buoyancy, and N the
# buoyancy frequency.
#
# Expect internal waves to trade up to a tenth of the energy with b_potential_energy, while shear
# between horizontal layers keeps the dissipation near 0.0025 and rising. The energy falls from 0.13
# to 0.06. It takes about 17 s on one core.
title: Stratified Taylor-Green vortex
equation: navier-stokes
constants: {Re: 400, N: 2}

grid:
  points: [96, 96, 128]

physics:
  viscosity: 1/Re
  scalars:
    b: {diffusivity: 1/Re, gradient: [0, 0, N^2], buoyancy: [0, 0, 1]}

initial:
  velocity:
    sum:
      - ["cos(z)*cos(x)*sin(y)", "-cos(z)*sin(x)*cos(y)", 0]
      - {random: {energy: 0.005, peak: 4, seed: 1}}

time:
  end: 20

output:
  series: {every: 0.25}
  spectra: {every: 2}
  snapshots: {name: section, every: 0.5, fields: [u, b], plane: {y: pi/2}, precision: single}
