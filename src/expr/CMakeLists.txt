whorl_room(whorl_expr whorl_base PkgConfig::XXHASH)
