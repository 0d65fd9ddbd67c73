# White noise stirs small eddies, and Rossby waves turn their inverse cascade into jets along x.
#
# Expect the energy to approach 0.07, and the snapshots of u to show three eastward jets that hold
# a third to a half of it. The drag takes about 80% of the power. It takes about 25 s on one core.
title: Zonal jets on the beta plane
equation: navier-stokes

grid:
  points: [256, 256]

physics:
  viscosity: 0
  hyperviscosity: {laplacian_power: 4, coefficient: 2e-15}
  drag: 0.0025
  beta: 10

forcing:
  velocity: {random: {power: 4e-4, band: [22, 26], correlation_time: 0, seed: 1}}

time:
  end: 600

output:
  series: {every: 2}
  spectra: {every: 20}
  statistics: {every: 4, start: 400}
  snapshots: {every: 20, fields: [u, vorticity], precision: single}
