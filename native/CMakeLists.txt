cmake_minimum_required(VERSION 3.25)
project(meshlens LANGUAGES CXX)

option(MESHLENS_CUDA "Build the CUDA back end" OFF)
set(NODE_MODULES "${PROJECT_SOURCE_DIR}/../node_modules" CACHE PATH "Holds node-addon-api and node-api-headers")

find_package(TBB REQUIRED)
find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp exec/*.cpp mesh/*.cpp ops/*.cpp io/*.cpp addon/*.cpp)
add_library(meshlens MODULE ${sources})
set_target_properties(meshlens PROPERTIES PREFIX "" SUFFIX ".node" INSTALL_RPATH "$ORIGIN")
target_include_directories(meshlens PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(meshlens SYSTEM PRIVATE
  ${FAST_FLOAT_INCLUDE} ${NODE_MODULES}/node-addon-api ${NODE_MODULES}/node-api-headers/include)
target_compile_definitions(meshlens PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS)
# Unfused arithmetic keeps the back ends in agreement. Nothing reads errno or floating-point traps, and heeding them
# stops loops from being vectorised.
target_compile_options(meshlens PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;\
-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-fno-strict-aliasing;-ftree-vectorize>")
target_link_libraries(meshlens PRIVATE TBB::tbb)
target_link_options(meshlens PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL -Wl,-Bsymbolic)

if(MESHLENS_CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  enable_language(CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS exec/cuda/*.cu)
  # CMake gives a file one language, so nvcc reaches each kernels file through a one-line include.
  list(FILTER sources INCLUDE REGEX "\\.kernels\\.cpp$")
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    file(CONFIGURE OUTPUT cuda/${name}.cu CONTENT "#include \"${name}\"\n")
    list(APPEND cuda_sources ${PROJECT_BINARY_DIR}/cuda/${name}.cu)
  endforeach()
  target_sources(meshlens PRIVATE ${cuda_sources})
  set_target_properties(meshlens PROPERTIES CUDA_STANDARD 20 CUDA_VISIBILITY_PRESET hidden CUDA_RUNTIME_LIBRARY Static)
  target_compile_options(meshlens PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr;\
--fmad=false;--Werror=cross-execution-space-call;-Xcompiler=-ffp-contract=off,-fno-strict-aliasing>")
  target_link_libraries(meshlens PRIVATE ${CMAKE_DL_LIBS})
endif()

install(TARGETS meshlens LIBRARY DESTINATION .)
get_target_property(tbb_library TBB::tbb LOCATION)
file(REAL_PATH ${tbb_library} tbb_library)
install(FILES ${tbb_library} DESTINATION . RENAME libtbb.so.12)
