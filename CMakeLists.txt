cmake_minimum_required(VERSION 4.4)
project(celm VERSION 0.1.0 DESCRIPTION "Convolutional extreme learning machines" LANGUAGES CXX)

if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16) OR
   (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR "celm needs GCC 16 or Clang 22, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name a newer one in CXX, and configure an empty build folder.")
endif()

option(CELM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CELM_BUILD_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CELM_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(CELM_BUILD_COMMAND "Build the celm command" ${PROJECT_IS_TOP_LEVEL})
option(CELM_WITH_MPI "Train on several machines, through MPI" OFF)
option(CELM_WITH_ONNX "Run ONNX backbones, through ONNX Runtime" OFF)
find_package(PkgConfig REQUIRED)
pkg_check_modules(celm_matio QUIET matio)
option(CELM_WITH_MATIO "Read MATLAB files, through matio" ${celm_matio_FOUND})
option(CELM_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
option(CELM_OPTIMISE "Optimise the library whatever the build type" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and scanning would turn unity builds off

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${CELM_WARNINGS_AS_ERRORS}>:-Werror>)
add_subdirectory(src)
include(cmake/package.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/reference.cmake)
endif()

if(CELM_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(CELM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CELM_BUILD_BENCH)
  add_subdirectory(bench)
endif()
