whorl_test(estimate SOURCES ${PROJECT_SOURCE_DIR}/src/cli/run/estimate.c)
