// Copies between JavaScript's arrays and our memory. Main thread only.
#pragma once

#include <napi.h>

namespace meshlens {

/// Each copies all of the JavaScript array's bytes.
void copyFromJs(void* target, Napi::TypedArray source);
void copyToJs(Napi::ArrayBuffer target, const void* source);

}  // namespace meshlens
