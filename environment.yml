# For a machine where you have no root. docs/install.md has the steps, and one more set of headers.
name: whorl
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cmake
  - make
  - pkg-config
  - openmpi
  - hdf5=*=mpi_openmpi_*
  - fftw=*=mpi_openmpi_*
  - petsc=*=real_*
  - yaml
  - xxhash
  # whorl-post and the tests
  - python>=3.10
  - pip
  - h5netcdf
  - h5py
  - matplotlib-base
  - numpy
  - pillow
  - pytest
  - pyyaml
  - scipy
  - tqdm
  - xarray
