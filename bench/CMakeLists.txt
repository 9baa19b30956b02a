find_package(benchmark REQUIRED)

add_executable(celm_bench kernels.cpp models.cpp)
target_link_libraries(celm_bench PRIVATE celm::celm benchmark::benchmark_main)
