find_package(nlohmann_json 3.10 REQUIRED)

add_library(celm
  data/dataset.cpp data/duplicates.cpp data/packed.cpp data/picture.cpp data/scenes.cpp data/superpixels.cpp eval/metrics.cpp
  files/architecture_file.cpp files/checkpoint.cpp files/model_file.cpp files/record_json.cpp files/safetensors.cpp files/state_json.cpp
  files/whole_file.cpp
  kernels/decompositions.cpp kernels/isa.cpp kernels/openblas.cpp kernels/panels.cpp kernels/products.cpp
  kernels/rounded_block.cpp kernels/sparse.cpp kernels/symmetric.cpp
  kernels/integer/dispatch.cpp kernels/vector/dispatch.cpp
  models/clustering.cpp models/scanners.cpp models/scenes.cpp models/summaries.cpp models/training.cpp
  ranks/shares.cpp ranks/team.cpp
  registry/builtin.cpp registry/composite_layers.cpp registry/filter_banks.cpp registry/fixed_layers.cpp registry/learned_layers.cpp
  registry/field_layers.cpp registry/field_models.cpp registry/published_models.cpp
  registry/table_layers.cpp runtime/memory.cpp runtime/parallel.cpp
  solvers/dual.cpp solvers/methods.cpp solvers/primal.cpp solvers/ridge.cpp)
target_compile_features(celm PUBLIC cxx_std_23)
target_include_directories(celm PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(celm
  PUBLIC Eigen3::Eigen
  PRIVATE OpenMP::OpenMP_CXX PkgConfig::celm_kernel_libraries ZLIB::ZLIB ${CMAKE_DL_LIBS}
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

set_source_files_properties(kernels/vector/dispatch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # includes itself

# Only these files are built for particular CPUs, and each runs only after a check.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  function(celm_add_kernel name)
    target_sources(celm PRIVATE kernels/integer/${name}.cpp)
    set_source_files_properties(kernels/integer/${name}.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-ffp-contract=fast;${ARGN}")
  endfunction()
  celm_add_kernel(avx2)
  celm_add_kernel(avx_vnni -mavxvnni)
  celm_add_kernel(avx512_vnni -mavx512f -mavx512vnni)
  celm_add_kernel(amx -mavx512f -mamx-tile -mamx-int8)
  target_compile_definitions(celm PRIVATE CELM_X86_KERNELS)
endif()

add_library(celm_io
  io/arrays.cpp io/byte_stream.cpp io/cifar.cpp io/common_formats.cpp io/delimited_text.cpp io/jpeg.cpp io/matrix_files.cpp
  io/matrix_sets.cpp io/npy.cpp io/number_table.cpp io/numpy_sets.cpp io/parts.cpp io/picture_folders.cpp
  io/picture_list.cpp io/picture_set.cpp io/pictures.cpp io/pnm.cpp io/readers.cpp io/sample_store.cpp io/text_sets.cpp
  io/cubes.cpp io/depth.cpp io/masks.cpp io/tiff.cpp io/webp.cpp io/writers.cpp
  report/drawings.cpp report/html.cpp report/report.cpp)
# Its many small files build three times as fast together.
set_target_properties(celm_io PROPERTIES EXPORT_NAME io UNITY_BUILD ON)
target_link_libraries(celm_io
  PUBLIC celm
  PRIVATE ZLIB::ZLIB PkgConfig::celm_io_libraries $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Without its library, a feature is built from without_FILE, which says what is missing.
function(celm_add_optional target option folder file library)
  if(${option})
    target_sources(${target} PRIVATE ${folder}/${file})
    target_link_libraries(${target} PRIVATE ${library})
  else()
    target_sources(${target} PRIVATE ${folder}/without_${file})
  endif()
endfunction()
celm_add_optional(celm CELM_WITH_ONNX backbones onnx.cpp celm::onnxruntime)
celm_add_optional(celm CELM_WITH_MPI ranks mpi.cpp MPI::MPI_CXX)
celm_add_optional(celm_io CELM_WITH_MATIO io matlab.cpp PkgConfig::celm_matio)

foreach(library celm celm_io)
  set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} INSTALL_RPATH "$ORIGIN")
  target_include_directories(${library} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  # The linker must never swap the library's copy of an Eigen function for one built with the application's flags.
  target_compile_definitions(${library} PRIVATE Eigen=celm_eigen)
  if(CELM_OPTIMISE)
    target_compile_options(${library} PRIVATE -O3)
    target_compile_definitions(${library} PRIVATE NDEBUG)
  endif()
endforeach()
add_library(celm::celm ALIAS celm)
add_library(celm::io ALIAS celm_io)

if(CELM_BUILD_COMMAND)
  find_package(CLI11 2.1 REQUIRED)
  add_executable(celm_command cli/arguments.cpp cli/describe.cpp cli/eval.cpp cli/main.cpp cli/output.cpp cli/predict.cpp
    cli/scores.cpp cli/train.cpp)
  set_target_properties(celm_command PROPERTIES OUTPUT_NAME celm UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(celm_command PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(celm_command PRIVATE CELM_VERSION="${PROJECT_VERSION}")
  target_link_libraries(celm_command PRIVATE celm::io CLI11::CLI11 nlohmann_json::nlohmann_json)
endif()
