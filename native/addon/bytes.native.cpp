#include "addon/bytes.hpp"

#include "exec/threads.hpp"

namespace meshlens {

void copyFromJs(void* target, Napi::TypedArray source) {
  void* data = nullptr;
  napi_get_typedarray_info(source.Env(), source, nullptr, nullptr, &data, nullptr, nullptr);
  parallelCopy(Job(), target, data, source.ByteLength());
}

void copyToJs(Napi::ArrayBuffer target, const void* source) {
  parallelCopy(Job(), target.Data(), source, target.ByteLength());
}

}  // namespace meshlens
