# The addon for Linux: meshlens.node, with oneTBB beside it.
option(MESHLENS_CUDA "Build the CUDA back end" OFF)
option(MESHLENS_ALL_GPUS "Compile for every supported GPU, whatever CMAKE_CUDA_ARCHITECTURES says" OFF)
find_package(TBB REQUIRED)

list(FILTER sources EXCLUDE REGEX "\\.wasm\\.cpp$")
add_library(meshlens MODULE ${sources})
set_target_properties(meshlens PROPERTIES PREFIX "" SUFFIX ".node" INSTALL_RPATH "$ORIGIN")
target_include_directories(meshlens SYSTEM PRIVATE ${NODE_MODULES}/node-api-headers/include)
target_link_libraries(meshlens PRIVATE TBB::tbb)
target_link_options(meshlens PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL -Wl,-Bsymbolic)
# Simplifying is many short loops over a vertex's faces, and gains 5% on the CPU.
set_source_files_properties(mesh/reduce/apply.kernels.cpp mesh/reduce/choose.kernels.cpp mesh/reduce/stars.kernels.cpp
  exec/cpu/primitives.cpp PROPERTIES COMPILE_OPTIONS "-O3;-funroll-loops")

if(MESHLENS_CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  enable_language(CUDA)
  set(CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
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
  if(MESHLENS_ALL_GPUS)
    include(cmake/all-gpus.cmake)
  endif()
endif()

install(TARGETS meshlens LIBRARY DESTINATION .)
# Conda's compiler adds its own folder, which is not a place to look on a user's machine.
install(CODE [[file(RPATH_SET FILE "${CMAKE_INSTALL_PREFIX}/meshlens.node" NEW_RPATH "$ORIGIN")]])
get_target_property(tbb_library TBB::tbb LOCATION)
file(REAL_PATH ${tbb_library} tbb_library)
install(FILES ${tbb_library} DESTINATION . RENAME libtbb.so.12)
