# The addon for any platform: meshlens.wasm, and the meshlens.cjs that runs it in Node and in its workers.
set(NAPI_VERSION 8)
set(EMNAPI_WORKER_POOL_SIZE 1) # jobs run one at a time
add_subdirectory(${NODE_MODULES}/emnapi emnapi EXCLUDE_FROM_ALL SYSTEM)

list(FILTER sources EXCLUDE REGEX "\\.native\\.cpp$")
add_executable(meshlens ${sources})
set_target_properties(meshlens PROPERTIES SUFFIX ".cjs")
set(features -pthread -fwasm-exceptions -msimd128)
target_compile_options(meshlens PRIVATE ${features})
# Parsing the standard library would be half of each file's time.
target_precompile_headers(meshlens PRIVATE core/narrow_size.hpp
  <algorithm> <array> <atomic> <cmath> <functional> <map> <memory> <mutex> <optional> <span> <string> <variant> <vector>)
target_link_libraries(meshlens PRIVATE emnapi-mt)
target_link_options(meshlens PRIVATE ${features}
  -O1 # the objects are optimised already, and -O2 would need a later Binaryen than conda-forge's
  --no-entry -sASSERTIONS=0 -sAUTO_JS_LIBRARIES=0 -sAUTO_NATIVE_LIBRARIES=0 -Wl,--strip-all
  -sENVIRONMENT=node -sNODERAWFS -sMODULARIZE -sWASM_ASYNC_COMPILATION=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=2MB -Wno-pthreads-mem-growth
  -sEXPORTED_FUNCTIONS=_malloc,_free,_napi_register_wasm_v1,_node_api_module_get_api_version_v1
  -sEXPORTED_RUNTIME_METHODS=emnapiInit,ENV,FS,NODEFS)

install(FILES ${PROJECT_BINARY_DIR}/meshlens.cjs ${PROJECT_BINARY_DIR}/meshlens.wasm DESTINATION .)
