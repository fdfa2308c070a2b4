// JavaScript does the copying: asked for an array's address, emnapi would keep a second copy in our memory.
#include "addon/bytes.hpp"

#include <emnapi.h>

namespace meshlens {
namespace {

Napi::Object viewOf(Napi::Env env, const void* data, size_t bytes) {
  napi_value view;
  const napi_status status = emnapi_create_memory_view(env, emnapi_uint8_array, const_cast<void*>(data),
                                                       bytes, nullptr, nullptr, &view);
  if (status != napi_ok) throw Napi::Error::New(env);
  return {env, view};
}

Napi::Object bytesOf(Napi::Env env, std::initializer_list<napi_value> range) {
  return env.Global().Get("Uint8Array").As<Napi::Function>().New(range);
}

void assign(Napi::Object target, Napi::Object source) {
  target.Get("set").As<Napi::Function>().Call(target, {source});
}

}  // namespace

void copyFromJs(void* target, Napi::TypedArray source) {
  const Napi::Env env = source.Env();
  const auto bytes = bytesOf(env, {source.Get("buffer"), source.Get("byteOffset"), source.Get("byteLength")});
  assign(viewOf(env, target, source.ByteLength()), bytes);
}

void copyToJs(Napi::ArrayBuffer target, const void* source) {
  const Napi::Env env = target.Env();
  assign(bytesOf(env, {target}), viewOf(env, source, target.ByteLength()));
}

}  // namespace meshlens
