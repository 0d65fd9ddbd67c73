# yaml-language-server: $schema=case.schema.json
## Every key of a case file. It runs as it is; remove a "# " to use another key.
## Generated from src/io/case/keys/table.c by the target update_configs.

## Free text. May change on resuming.
# title: Taylor-Green vortex

## What is solved. One of navier-stokes or poisson. Default navier-stokes.
equation: navier-stokes

## Names for use in formulas.
# constants:
  ## A number, or a formula in other constants.
  # NAME: 1600

## The box and its points. Required.
grid:
  ## Points along x, y and z: two entries for 2D, and one to three for poisson. Required.
  points: [32, 32, 32]
  ## The sides of the box. A Poisson case must give them if a field comes from a file. One value
  ## serves every axis. Default 2*pi.
  length: 2*pi
  ## The box's corner. On a periodic axis, point i lies at origin + i*length/points. One value
  ## serves every axis. Default 0.
  origin: 0
  ## Which modes are kept. One of two-thirds, spherical or phase-shift. Only with equation:
  ## navier-stokes. Default two-thirds.
  dealias: two-thirds
  ## What bounds each axis. Walls are homogeneous. One of periodic, dirichlet or neumann. One value
  ## serves every axis. Only with equation: poisson. Default periodic.
  # boundaries: periodic
  ## Where the points lie between walls. One of cell or node. Only with equation: poisson. Default
  ## cell.
  # centering: cell

## The problem div(coefficient grad u) - screening u = source. Only with equation: poisson.
## Required.
# poisson:
  ## The right-hand side: a FIELD. Required.
  # source: sin(x)*cos(y)
  ## Adds -screening u to the left-hand side. Default 0.
  # screening: 0
  ## A positive FIELD. Any but 1 needs a periodic box. Default 1.
  # coefficient: 1
  ## finite-difference is the exact inverse of the 3, 5 or 7-point stencil. One of spectral or
  ## finite-difference. Default spectral.
  # laplacian: spectral
  ## Where the problem is singular, subtracts the source's mean in place of refusing it. Default
  ## false.
  # remove_mean: false
  ## Where the iterations for a coefficient stop. Default 1e-10.
  # tolerance: 1e-10
  ## A known solution, as a FIELD: reports the error.
  # exact: -sin(x)*cos(y)/2
  ## Also writes dudx, dudy and dudz. Default false.
  # gradient: false
  ## Also writes source and coefficient, unless random, and error, for the report. Default false.
  # inputs: false

## The terms of the equations. Only with equation: navier-stokes.
physics:
  ## The kinematic viscosity. Default 0.
  viscosity: 1/100
  ## A loss at small scales.
  # hyperviscosity:
    ## The power of minus the Laplacian, from 1 to 32. Required.
    # laplacian_power: 4
    ## The factor before it. Required.
    # coefficient: 1e-12
  ## A loss at large scales.
  # hypoviscosity:
    ## The power of minus the Laplacian, from -32 to -1. Required.
    # laplacian_power: -1
    ## The factor before it. Required.
    # coefficient: 0.01
  ## Adds -drag u to du/dt. Default 0.
  drag: 0
  ## The frame's angular velocity: adds -2 rotation x u to du/dt. Only in 3D. Default 0.
  rotation: [0, 0, 0]
  ## Adds -beta v to the vorticity's tendency. Only in 2D. Default 0.
  # beta: 0
  ## Scalars that the flow carries.
  # scalars:
    ## A scalar, under a name that no key, variable or dataset already uses.
    # NAME:
      ## The scalar's diffusivity. Default 0.
      # diffusivity: 0
      ## A mean gradient: adds -gradient.u to the scalar's tendency. Default 0.
      # gradient: [0, 0, 1]
      ## Adds buoyancy times the scalar to du/dt. Default 0.
      # buoyancy: [0, 0, 1]
  ## Adds a magnetic field: incompressible MHD.
  # magnetic:
    ## The magnetic diffusivity. Default 0.
    # diffusivity: 0
    ## A uniform field, as an Alfven velocity. Default 0.
    # background: [0, 0, 1]

## The state at the start. A field that is left out starts at zero. Only with equation:
## navier-stokes.
initial:
  ## A finished run or a checkpoint file, of any resolution. Only fields that it lacks may be named
  ## beside it.
  # from: out/spin-up
  ## The clock at the start. By default that of `from`, else 0.
  # time: 0
  ## A vector FIELD. Excludes vorticity.
  velocity: [sin(x)*cos(y)*cos(z), -cos(x)*sin(y)*cos(z), 0]
  ## dv/dx - du/dy, as a FIELD. Only in 2D. Excludes velocity.
  # vorticity: sin(x)*sin(y)
  ## A vector FIELD, without the background. Only with physics.magnetic.
  # magnetic: {random: {energy: 0.5, peak: 4}}
  ## The FIELD of the scalar with this name.
  # NAME: {file: fields.h5, dataset: temperature}

## Forces, by the field that they drive. Only with equation: navier-stokes.
# forcing:
  ## A vector FORCE.
  # velocity: [sin(4*y), 0, 0]
  ## A vector FORCE. Only with physics.magnetic.
  # magnetic: {linear: {rate: 0.1}}
  ## The FORCE on the scalar with this name.
  # NAME: cos(x - t)

## Steps the flow in time, up to its `end`. Only with equation: navier-stokes. Required, unless
## replaced by steady.
time:
  ## The time at which the run ends. Required. May change on resuming.
  end: 1
  ## How a step is taken. One of rk4, rk3, rk2 or petsc. Default rk4.
  scheme: rk4
  ## A fixed step. Excludes cfl. May change on resuming.
  # dt: 0.01
  ## An upper bound on dt times the largest sum of |u_i|/dx_i. By default the largest that is stable
  ## for the scheme and the dealiasing. Excludes dt. May change on resuming.
  cfl: 1.3
  ## The longest automatic step. Excludes dt. May change on resuming.
  # max_dt: 0.1
  ## The relative error that automatic steps aim at. By default 1e-3, and 1e-8 with petsc. May
  ## change on resuming.
  # tolerance: 1e-3

## Finds a steady state by Newton-Krylov. Only with equation: navier-stokes. Excludes time.
# steady:
  ## The relative residual at which Newton's steps stop. Default 1e-10.
  # tolerance: 1e-10

## The job on this machine. May change on resuming.
run:
  ## Checkpoints and stops in time for this limit: also 90s, 30min, 48h or 2-00:00:00. Only with
  ## equation: navier-stokes.
  # walltime: "23:30:00"
  ## Threads for each rank. auto follows OMP_NUM_THREADS, else the cores that it owns. Default auto.
  threads: auto
  ## Of the arithmetic. One of double or single. Default double. Cannot change on resuming.
  precision: double
  ## Where the arithmetic is done. cuda needs a build with CUDA. One of cpu or cuda. Default cpu.
  device: cpu

## What is written, and when. May change on resuming.
output:
  ## The run's folder, relative to the working directory. By default out/ and the case's name.
  # directory: out/reference
  ## When a row is added to series.csv. Only with equation: navier-stokes.
  series:
    ## At each multiple of this time. Excludes steps.
    # every: 0.5
    ## After this many steps. Excludes every. Default 10.
    steps: 10
    ## Not before this time.
    # start: 10
  ## When rows are added to spectra.csv. Only with equation: navier-stokes.
  # spectra:
    ## At each multiple of this time. Excludes steps.
    # every: 0.5
    ## After this many steps. Excludes every.
    # steps: 100
    ## Not before this time.
    # start: 10
  ## When a sample is added to statistics.h5. Only in a flow that is stepped in time.
  # statistics:
    ## At each multiple of this time. Excludes steps.
    # every: 0.5
    ## After this many steps. Excludes every.
    # steps: 100
    ## Not before this time.
    # start: 10
  ## A stream of snapshots, or a list of streams. Only with equation: navier-stokes.
  # snapshots:
    ## The stream's folder. Default snapshots.
    # name: snapshots
    ## At each multiple of this time. Excludes steps.
    # every: 0.5
    ## After this many steps. Excludes every.
    # steps: 100
    ## Not before this time.
    # start: 10
    ## Any of velocity, vorticity, pressure, q_criterion, magnetic, a scalar, or one dataset such as
    ## u or vorticity_z. By default the evolved fields.
    # fields: [velocity, vorticity, pressure]
    ## Writes one plane only.
    # plane:
      ## The plane's x, which lies on the grid. Excludes y, z.
      # x: 0
      ## The plane's y, which lies on the grid. Excludes x, z.
      # y: 0
      ## The plane's z, which lies on the grid. Only in 3D. Excludes x, y.
      # z: 0
    ## A coarser grid, reached by spectral truncation.
    # points: [16, 16, 16]
    ## Of the stored values. By default run.precision. One of double or single.
    # precision: single

## When the whole state is saved, besides at the end and at a stop. Only with equation:
## navier-stokes. May change on resuming.
checkpoint:
  ## After this much wall-clock time. Excludes every, steps. Default 30min.
  walltime: 30min
  ## At each multiple of this time. Excludes walltime, steps.
  # every: 0.5
  ## After this many steps. Excludes walltime, every.
  # steps: 1000
  ## How many of the newest are kept. Default 2.
  keep: 2
  ## Also keeps one for good at this interval of time.
  # keep_every: 10

## How transforms are carried out. May change on resuming.
fft:
  ## How the ranks share the grid. One of auto, slab or pencil. Default auto.
  decomposition: auto
  ## How the ranks exchange data. One of auto, shared, alltoall, pipelined or one-sided. Default
  ## auto.
  transpose: auto
  ## fftw has FFTW transform lines of every length. One of auto or fftw. Default auto.
  engine: auto

## A FIELD is a formula, or a list of formulas for a vector, or a map of these keys.
  ## An HDF5, netCDF-4, .npy or raw file, relative to the case file. Required, unless replaced by
  ## sum, random.
  # file: fields.h5
  ## The dataset in an HDF5 or netCDF-4 file. A vector is in one, or in a list of them. Excludes
  ## sum, random.
  # dataset: [u, v, w]
  ## The type of the numbers in a file that holds nothing else. They are little-endian, or with -be
  ## big-endian. One of float32, float64, float32-be, float64-be, uint8, uint16, int16 or int32.
  ## Excludes sum, random.
  # raw: float32
  ## Multiplies the file's values. Excludes sum, random. Default 1.
  # scale: 1
  ## The array's indices, slowest first: x, y, z, c for the component, and t for a time or layer.
  ## Without it the file's names decide, or else it is zyx. A .npy or raw file needs it. Excludes
  ## sum, random.
  # axes: zyx
  ## Picks one along the index t, from 0; -1 is the last. Excludes sum, random.
  # frame: -1
  ## Whether the file's coordinates must fit the grid, or the values are read as they lie. One of
  ## use or ignore. Excludes sum, random. Default use.
  # coordinates: use
  ## Takes a file of another resolution to the grid, spectrally. Excludes sum, random. Default
  ## false.
  # resample: false
  ## A list of fields to add up. Forces by power or by rate cannot be among them. Excludes file,
  ## random.
  # sum: [[sin(y), 0, 0], {random: {energy: 0.01, peak: 4}}]
  ## A random field with a spectrum like k^4 exp(-2 (k/peak)^2). Excludes file, sum.
  # random:
    ## Half of the field's mean square. Required.
    # energy: 0.5
    ## The wavenumber at which the spectrum peaks. Required.
    # peak: 4
    ## Picks the random numbers, which do not depend on ranks or threads. Default 1.
    # seed: 1

## A FORCE is a formula that may use t, or a list of them for a vector, or a map of these keys.
  ## An HDF5, netCDF-4, .npy or raw file, relative to the case file. Required, unless replaced by
  ## sum, constant_power, random, linear.
  # file: fields.h5
  ## The dataset in an HDF5 or netCDF-4 file. A vector is in one, or in a list of them. Excludes
  ## sum, constant_power, random, linear.
  # dataset: [u, v, w]
  ## The type of the numbers in a file that holds nothing else. They are little-endian, or with -be
  ## big-endian. One of float32, float64, float32-be, float64-be, uint8, uint16, int16 or int32.
  ## Excludes sum, constant_power, random, linear.
  # raw: float32
  ## Multiplies the file's values. Excludes sum, constant_power, random, linear. Default 1.
  # scale: 1
  ## The array's indices, slowest first: x, y, z, c for the component, and t for a time or layer.
  ## Without it the file's names decide, or else it is zyx. A .npy or raw file needs it. Excludes
  ## sum, constant_power, random, linear.
  # axes: zyx
  ## Picks one along the index t, from 0; -1 is the last. Excludes sum, constant_power, random,
  ## linear.
  # frame: -1
  ## Whether the file's coordinates must fit the grid, or the values are read as they lie. One of
  ## use or ignore. Excludes sum, constant_power, random, linear. Default use.
  # coordinates: use
  ## Takes a file of another resolution to the grid, spectrally. Excludes sum, constant_power,
  ## random, linear. Default false.
  # resample: false
  ## A list of fields to add up. Forces by power or by rate cannot be among them. Excludes file,
  ## constant_power, random, linear.
  # sum: [[sin(y), 0, 0], {random: {energy: 0.01, peak: 4}}]
  ## f = power u_band / <u_band.u_band>. Excludes file, sum, random, linear.
  # constant_power:
    ## The energy injected per unit time. Required.
    # power: 0.1
    ## Forces the physical wavenumbers low <= |k| <= high. Required.
    # band: [0.5, 2.5]
  ## A random force that injects its power on average. Excludes file, sum, constant_power, linear.
  # random:
    ## The energy injected per unit time. Required.
    # power: 0.1
    ## Forces the physical wavenumbers low <= |k| <= high. Required.
    # band: [0.5, 2.5]
    ## How long the force remembers; 0 is white in time. Default 0.
    # correlation_time: 0
    ## Picks the random numbers, which do not depend on ranks or threads. Default 1.
    # seed: 1
  ## A force in proportion to the field. Excludes file, sum, constant_power, random.
  # linear:
    ## The growth rate that the force gives the field. Required.
    # rate: 0.1
