cmake_minimum_required(VERSION 4.4)
project(application CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(celm GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(celm)
else()
  find_package(celm 0.1 REQUIRED)
endif()

# Each of these flags changes how Eigen allocates, and the library is built with neither.
add_executable(plain application.cpp)
add_executable(native application.cpp)
add_executable(sanitized application.cpp)
target_compile_options(native PRIVATE -O2 -march=native)
target_compile_options(sanitized PRIVATE -fsanitize=address)
target_link_options(sanitized PRIVATE -fsanitize=address)

target_link_libraries(plain PRIVATE celm::celm)
target_link_libraries(native PRIVATE celm::io)
target_link_libraries(sanitized PRIVATE celm::io)
