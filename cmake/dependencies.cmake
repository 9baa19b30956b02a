# What the libraries link. The installed package includes this file too.

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)

# OpenBLAS 0.3.20 returns wrong products on some CPUs.
pkg_check_modules(celm_kernel_libraries REQUIRED IMPORTED_TARGET GLOBAL openblas>=0.3.21 libhwy>=1.0.3)
pkg_check_modules(celm_io_libraries REQUIRED IMPORTED_TARGET GLOBAL
                  stb libturbojpeg libexif libtiff-4>=4.5 libwebp libzip)
