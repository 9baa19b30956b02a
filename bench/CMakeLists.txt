find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(celm_bench kernels.cpp models.cpp)
target_link_libraries(celm_bench PRIVATE celm::celm benchmark::benchmark_main)

add_executable(celm_probe probe.cpp)
target_link_libraries(celm_probe PRIVATE celm::io nlohmann_json::nlohmann_json)
