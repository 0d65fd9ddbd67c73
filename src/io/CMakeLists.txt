whorl_room(whorl_io whorl_solver ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES} PkgConfig::YAML
           PkgConfig::XXHASH)
target_include_directories(whorl_io SYSTEM PUBLIC ${HDF5_INCLUDE_DIRS})
