# A sinusoidal force drives a shear flow that is unstable, and chaotic at this Reynolds number.
#
# Expect a mean energy of about 0.68 and a mean dissipation of 0.12, against 1.56 and 1.25 for the
# laminar flow. Quiet spells alternate with bursts in which the dissipation triples. It takes about
# 2 s on one core.
title: Kolmogorov flow, Re 40
equation: navier-stokes
constants: {Re: 40}

grid:
  points: [64, 64]

physics:
  viscosity: 1/Re

initial:
  velocity: {random: {energy: 0.01, peak: 2, seed: 1}}

forcing:
  velocity: ["sin(4*y)", 0]

time:
  end: 2000

output:
  series: {every: 0.5}
  statistics: {every: 5, start: 100}
  snapshots: {every: 50, fields: [vorticity]}
