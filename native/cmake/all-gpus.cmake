# A release's CUDA code: machine code from Pascal to Blackwell, since an older driver rejects newer PTX, and PTX for
# the GPUs after them. Code for x.0 runs on every x.y.
set_target_properties(meshlens PROPERTIES CUDA_ARCHITECTURES OFF)
# Left raw: the package's zip does far better than the only compression that every CUDA 12 driver can read.
target_compile_options(meshlens PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--no-compress;-Wno-deprecated-gpu-targets>")

# nvcc's front end takes most of the time, once for each virtual architecture. Our kernels need only two.
set(pascal --generate-code=arch=compute_60,code=sm_60)
set(shared --generate-code=arch=compute_70,code=[sm_70,sm_80,sm_90,sm_100,sm_120,compute_70])
set_source_files_properties(${cuda_sources} PROPERTIES COMPILE_OPTIONS "${pascal};${shared}")

# CUB tunes its sorts and scans by the virtual architecture.
foreach(number 60 70 80 90 100)
  list(APPEND tuned --generate-code=arch=compute_${number},code=sm_${number})
endforeach()
list(APPEND tuned --generate-code=arch=compute_120,code=[sm_120,compute_120])
set_source_files_properties(exec/cuda/primitives.cu PROPERTIES COMPILE_OPTIONS "${tuned}")
