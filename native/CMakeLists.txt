cmake_minimum_required(VERSION 3.25)
project(meshlens LANGUAGES CXX)

set(NODE_MODULES "${PROJECT_SOURCE_DIR}/../node_modules" CACHE PATH "Holds the Node-API packages")

find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Files named *.native.cpp and *.wasm.cpp go into that build alone.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp exec/*.cpp mesh/*.cpp ops/*.cpp io/*.cpp addon/*.cpp)
option(MESHLENS_INSTRUMENTS "Include the operations that only tests and benchmarks use" ON)
if(NOT MESHLENS_INSTRUMENTS)
  list(FILTER sources EXCLUDE REGEX "/ops/instruments/")
endif()
if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
else()
  include(cmake/native.cmake)
endif()

target_include_directories(meshlens PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(meshlens SYSTEM BEFORE PRIVATE ${FAST_FLOAT_INCLUDE} ${NODE_MODULES}/node-addon-api)
target_compile_definitions(meshlens PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS)
# Unfused arithmetic keeps the back ends in agreement. Nothing reads errno or floating-point traps, and heeding them
# stops loops from being vectorised.
target_compile_options(meshlens PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;\
-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-fno-strict-aliasing;-ftree-vectorize>")
