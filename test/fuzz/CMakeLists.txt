cmake_minimum_required(VERSION 3.25)
project(meshlens_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# A few large units compile in half the time of many small ones.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 11)
set(native ${PROJECT_SOURCE_DIR}/../../native)
find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)

file(GLOB_RECURSE readers CONFIGURE_DEPENDS ${native}/io/*.cpp)
list(FILTER readers EXCLUDE REGEX "/(write_[a-z]+|output|mesh_value|[a-z_]+_operations)\\.cpp$")
add_executable(fuzz_readers harness.cpp platform.cpp ${readers}
  ${native}/core/error.cpp ${native}/mesh/triangulation.cpp ${native}/mesh/ear_clipper.cpp)
target_include_directories(fuzz_readers PRIVATE ${native} ${FAST_FLOAT_INCLUDE})
target_compile_definitions(fuzz_readers PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz_readers PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-strict-aliasing ${sanitizers})
target_link_options(fuzz_readers PRIVATE ${sanitizers})
