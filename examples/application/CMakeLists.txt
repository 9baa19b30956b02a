# A project of its own: cmake -S examples/application -B build/application -DCMAKE_PREFIX_PATH=WHERE_CELM_IS_INSTALLED
cmake_minimum_required(VERSION 4.4)
project(classify CXX)

if(NOT TARGET celm::io)
  find_package(celm REQUIRED)
endif()

add_executable(classify classify.cpp)
target_link_libraries(classify PRIVATE celm::io)  # celm::celm is enough if you have the pixels already
