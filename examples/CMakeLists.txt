foreach(example mnist norb autoencoder custom_layer)
  add_executable(celm_example_${example} ${example}.cpp)
  set_target_properties(celm_example_${example} PROPERTIES OUTPUT_NAME ${example})
  target_link_libraries(celm_example_${example} PRIVATE celm::io)
endforeach()
add_subdirectory(application EXCLUDE_FROM_ALL)  # for the linter; tests/package/check builds it as a user would
