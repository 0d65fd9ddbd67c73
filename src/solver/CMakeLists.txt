whorl_room(whorl_solver whorl_fft whorl_expr PkgConfig::XXHASH)
whorl_kernels(whorl_solver)

# Either petsc/absent.c is built, or the files that call PETSc.
if(WHORL_PETSC)
  set(left_out ${CMAKE_CURRENT_SOURCE_DIR}/petsc/absent.c)
  target_link_libraries(whorl_solver PRIVATE PkgConfig::PETSC)
  # Compiled and never linked, so that the compiler and the linters keep it in step.
  add_library(whorl_petsc_absent OBJECT petsc/absent.c)
  target_link_libraries(whorl_petsc_absent PRIVATE whorl_base)
else()
  file(GLOB_RECURSE left_out CONFIGURE_DEPENDS petsc/*.c)
  list(FILTER left_out EXCLUDE REGEX "/(absent|options)\\.c$")
endif()
get_target_property(sources whorl_solver SOURCES)
list(REMOVE_ITEM sources ${left_out})
set_property(TARGET whorl_solver PROPERTY SOURCES ${sources})
