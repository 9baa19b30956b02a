# What the libraries link. The installed package includes this file too.

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)

# OpenBLAS 0.3.20 returns wrong products on some CPUs.
pkg_check_modules(celm_kernel_libraries REQUIRED IMPORTED_TARGET GLOBAL openblas>=0.3.21 libhwy>=1.0.3)
pkg_check_modules(celm_io_libraries REQUIRED IMPORTED_TARGET GLOBAL
                  stb libturbojpeg libexif libtiff-4>=4.5 libwebp libzip)

if(CELM_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's old C++ bindings")
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()

if(CELM_WITH_MATIO)
  pkg_check_modules(celm_matio REQUIRED IMPORTED_TARGET GLOBAL matio)
endif()

# ONNX Runtime's packages differ in where the headers are, and not all have a CMake file.
if(CELM_WITH_ONNX AND NOT TARGET celm::onnxruntime)
  find_path(CELM_ONNX_HEADERS onnxruntime_cxx_api.h HINTS ${CELM_ONNX_ROOT}/include
    PATH_SUFFIXES onnxruntime onnxruntime/core/session)
  find_library(CELM_ONNX_LIBRARY onnxruntime HINTS ${CELM_ONNX_ROOT}/lib)
  if(NOT CELM_ONNX_HEADERS OR NOT CELM_ONNX_LIBRARY)
    message(FATAL_ERROR "CELM_WITH_ONNX needs ONNX Runtime 1.13 or newer. Set CELM_ONNX_ROOT to where it is installed.")
  endif()
  # It may need a newer libstdc++ than the compiler's, so its folder comes first, in linking and in running.
  get_filename_component(celm_onnx_folder ${CELM_ONNX_LIBRARY} DIRECTORY)
  add_library(celm::onnxruntime INTERFACE IMPORTED GLOBAL)
  target_include_directories(celm::onnxruntime INTERFACE ${CELM_ONNX_HEADERS})
  target_link_libraries(celm::onnxruntime INTERFACE -L${celm_onnx_folder} -Wl,-rpath,${celm_onnx_folder} -lonnxruntime)
endif()
