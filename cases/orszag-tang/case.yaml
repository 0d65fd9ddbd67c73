# A vortex winds up a magnetic field into thin current sheets, which reconnect.
#
# Expect the magnetic energy to rise from 0.5 to 0.696 at t = 2.1, and the sum of the two
# dissipations to peak at 0.0715 at t = 2.35. The run ends with a kinetic energy of 0.242 and a
# magnetic one of 0.523. It takes about 10 s on one core.
title: Orszag-Tang vortex
equation: navier-stokes
constants: {nu: 0.002}

grid:
  points: [512, 512]

physics:
  viscosity: nu
  magnetic: {diffusivity: nu}

initial:
  velocity: ["-sin(y)", "sin(x)"]
  magnetic: ["-sin(y)", "sin(2*x)"]

time:
  end: 5

output:
  series: {every: 0.05}
  spectra: {every: 0.5}
  snapshots: {every: 0.5, fields: [vorticity, magnetic], precision: single}
