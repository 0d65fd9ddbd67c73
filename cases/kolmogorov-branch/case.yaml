# Above Re = 9.97 the parallel flow that a force sin(4y) drives gives way to a steady pattern of
# vortices. That pattern turns unstable in its turn, and then only Newton's method can follow it.
#
# As it stands, this case steps towards the pattern at Re = 12. To solve for it, and then to move
# along its branch:
#
#   whorl run kolmogorov-branch.yaml -o out/start
#   whorl run kolmogorov-branch.yaml --set 'steady={}' --from out/start -o out/12
#   whorl run kolmogorov-branch.yaml --set 'steady={}' --set constants.Re=14 --from out/12 -o out/14
#
# Expect energy 0.1328902504 and dissipation 0.2292286040 at Re = 12. By way of 14, 17, 20, 24, 28,
# 32 and 36, the branch reaches energy 0.6146778985 and dissipation 0.0795725312 at Re = 40.
title: Kolmogorov flow, a branch of steady states
equation: navier-stokes
constants: {Re: 12}

grid:
  points: [64, 64]

physics:
  viscosity: 1/Re

initial:
  velocity: ["0.75*sin(4*y)", "0.5*sin(x)"]

forcing:
  velocity: ["sin(4*y)", 0]

time:
  end: 50

output:
  series: {every: 1}
  snapshots: {every: 50, fields: [velocity, vorticity]}
