# The standard benchmark of transition to turbulence.
#
# In the 512^3 run of van Rees, Leonard, Pullin and Koumoutsakos (J. Comput. Phys. 230, 2011, 2794),
# the enstrophy peaks at 10.29 at t = 8.97, and the energy falls from 0.125 to 0.07448 at t = 10.
# Expect this grid to follow that run within 0.2% in energy and 2.5% in enstrophy. It is slightly
# under-resolved around the peak; `--set 'grid.points=[512,512,512]'` is the published resolution.
title: Taylor-Green vortex, Re 1600
equation: navier-stokes
constants: {Re: 1600}

grid:
  points: [256, 256, 256]

physics:
  viscosity: 1/Re

initial:
  velocity: ["sin(x)*cos(y)*cos(z)", "-cos(x)*sin(y)*cos(z)", 0]

time:
  end: 10

output:
  series: {every: 0.1}
  spectra: {every: 2}
