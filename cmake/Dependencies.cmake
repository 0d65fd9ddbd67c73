find_package(PkgConfig REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED COMPONENTS C)

# FindHDF5 asks h5pcc, which fails in a folder with a space in its path, and then needs a hint.
if(PROJECT_BINARY_DIR MATCHES " ")
  pkg_check_modules(HDF5_HINT QUIET hdf5-mpi)
  list(APPEND CMAKE_INCLUDE_PATH ${HDF5_HINT_INCLUDE_DIRS})
  list(APPEND CMAKE_LIBRARY_PATH ${HDF5_HINT_LIBRARY_DIRS})
  unset(HDF5_IS_PARALLEL CACHE)
endif()
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "Whorl needs an HDF5 that was built with MPI; scripts/setup installs one")
endif()

pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

# Only its own folder goes on the include path: a conda compiler must not see all of /usr/include.
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h PATHS /usr/include)
if(NOT RANDOM123_INCLUDE_DIR)
  message(FATAL_ERROR "The headers of Random123 were not found. Run scripts/setup, or fetch them "
                      "as docs/install.md says and set RANDOM123_INCLUDE_DIR")
endif()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/headers)
file(CREATE_LINK ${RANDOM123_INCLUDE_DIR}/Random123 ${PROJECT_BINARY_DIR}/headers/Random123 SYMBOLIC)
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/headers)

if(WHORL_PETSC)
  pkg_search_module(PETSC IMPORTED_TARGET PETSc>=3.18 petsc>=3.18)
  if(NOT PETSC_FOUND)
    message(FATAL_ERROR "PETSc 3.18 or later was not found. Run scripts/setup, add its lib/pkgconfig "
                        "to PKG_CONFIG_PATH, or leave it out with -DWHORL_PETSC=OFF")
  endif()
endif()
