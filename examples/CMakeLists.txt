foreach(example mnist norb autoencoder custom_layer descriptors detection hyperspectral modalities segmentation volumes)
  add_executable(celm_example_${example} ${example}.cpp)
  set_target_properties(celm_example_${example} PROPERTIES OUTPUT_NAME ${example})
  target_link_libraries(celm_example_${example} PRIVATE celm::io)
endforeach()

find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
foreach(example hyperspectral segmentation)
  target_link_libraries(celm_example_${example} PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
endforeach()
add_subdirectory(application EXCLUDE_FROM_ALL)  # for the linter; tests/package/check builds it as a user would
