#include <emscripten.h>
#include <emscripten/heap.h>
#include <malloc.h>

/// How much of WebAssembly's address space is left, in bytes.
extern "C" EMSCRIPTEN_KEEPALIVE double heapLeft() {
  return emscripten_get_heap_max() - static_cast<size_t>(mallinfo().uordblks);
}

/// The bytes that were freed. A heap never shrinks, so the system still counts them as in use.
extern "C" EMSCRIPTEN_KEEPALIVE double heapFreed() { return static_cast<size_t>(mallinfo().fordblks); }
