#include "addon/convert.hpp"

#include "addon/bytes.hpp"
#include "mesh/bulk.hpp"
#include "mesh/frame.hpp"

namespace meshlens {
namespace {

struct ArrayKind {
  napi_typedarray_type type;
  size_t elementSize;
};

/// In ScalarType's order.
constexpr ArrayKind kArrayKinds[] = {{napi_int8_array, 1},    {napi_uint8_array, 1},  {napi_int16_array, 2},
                                     {napi_uint16_array, 2},  {napi_int32_array, 4},  {napi_uint32_array, 4},
                                     {napi_float32_array, 4}, {napi_float64_array, 8}};

// Arrays are copied both ways: Electron allows no external buffers, and a mesh's arrays must not change.

Value arrayFromJs(Napi::TypedArray array) {
  const auto* kind = std::ranges::find(kArrayKinds, array.TypedArrayType(), &ArrayKind::type);
  if (kind == std::end(kArrayKinds))
    throw Error(ErrorKind::usage, "this kind of typed array is not supported");
  const Array<uint8_t> bytes(array.ByteLength());
  copyFromJs(bytes.data(), array);
  return TypedArray{static_cast<ScalarType>(kind - kArrayKinds), bytes};
}

Napi::Value arrayToJs(Napi::Env env, const TypedArray& array) {
  const ArrayKind kind = kArrayKinds[static_cast<int>(array.type)];
  // Through the constructor, which throws where the C call would abort for want of memory.
  auto buffer = env.Global()
                    .Get("ArrayBuffer")
                    .As<Napi::Function>()
                    .New({Napi::Number::New(env, array.bytes.size())})
                    .As<Napi::ArrayBuffer>();
  copyToJs(buffer, array.bytes.data());
  napi_value view;
  const napi_status status =
      napi_create_typedarray(env, kind.type, array.bytes.size() / kind.elementSize, buffer, 0, &view);
  if (status != napi_ok) throw Napi::Error::New(env);
  return {env, view};
}

Value fromJs(Napi::Value value) {
  if (value.IsBoolean()) return value.As<Napi::Boolean>().Value();
  if (value.IsNumber()) return value.As<Napi::Number>().DoubleValue();
  if (value.IsString()) return value.As<Napi::String>().Utf8Value();
  if (value.IsTypedArray()) return arrayFromJs(value.As<Napi::TypedArray>());
  if (value.IsArray()) {
    const auto array = value.As<Napi::Array>();
    Value::List items;
    for (uint32_t i = 0; i < array.Length(); ++i) items.push_back(fromJs(array.Get(i)));
    return items;
  }
  if (!value.IsObject()) return nullptr;
  Value::Record fields;
  for (const auto& [name, field] : value.As<Napi::Object>())
    fields.push_back({name.ToString().Utf8Value(), fromJs(field)});
  return fields;
}

Value describe(const Mesh& mesh, uint64_t id) {
  constexpr const char* kDomains[] = {"vertex", "corner", "face"};
  Value::List attributes, materials;
  for (const Attribute& attribute : mesh.attributes) {
    attributes.push_back(record({{"name", attribute.name},
                                 {"domain", kDomains[static_cast<int>(attribute.domain)]},
                                 {"width", attribute.width}}));
  }
  for (const Material& material : mesh.materials) materials.push_back(material.name);
  const auto valueOf = [](Box3d box) { return record({{"min", box.low}, {"max", box.high}}); };
  Value info = record({{"id", id},
                       {"vertices", mesh.vertexCount()},
                       {"faces", mesh.faceCount()},
                       {"triangles", mesh.triangleCount()},
                       {"bounds", valueOf(boundsOf(Job(), mesh))},
                       {"attributes", attributes},
                       {"parts", Value::List(mesh.parts.begin(), mesh.parts.end())},
                       {"materials", materials},
                       {"unit", mesh.unit.empty() ? Value() : Value(mesh.unit)}});
  if (isDwarfed(Job(), mesh)) info.set("bulk", valueOf(bulkOf(Job(), mesh)));
  return info;
}

struct ToJs {
  Napi::Env env;
  MeshTable& meshes;

  Napi::Value operator()(std::nullptr_t) const { return env.Null(); }
  Napi::Value operator()(bool flag) const { return Napi::Boolean::New(env, flag); }
  Napi::Value operator()(double number) const { return Napi::Number::New(env, number); }
  Napi::Value operator()(const std::string& text) const { return Napi::String::New(env, text); }
  Napi::Value operator()(const TypedArray& array) const { return arrayToJs(env, array); }
  Napi::Value operator()(const MeshRef& mesh) const {
    return toJs(env, describe(*mesh, meshes.add(mesh)), meshes);
  }
  Napi::Value operator()(const Value::List& items) const {
    auto array = Napi::Array::New(env, items.size());
    for (uint32_t i = 0; i < items.size(); ++i) array.Set(i, toJs(env, items[i], meshes));
    return array;
  }
  Napi::Value operator()(const Value::Record& fields) const {
    auto object = Napi::Object::New(env);
    for (const auto& [name, value] : fields) object.Set(name, toJs(env, value, meshes));
    return object;
  }
};

}  // namespace

MeshRef MeshTable::at(uint64_t id) const {
  const auto found = meshes_.find(id);
  if (found == meshes_.end()) throw Error(ErrorKind::usage, "this mesh has been closed");
  return found->second;
}

Value paramsFromJs(Napi::Value params, const MeshTable& meshes) {
  Value converted = fromJs(params);
  for (const char* name : {"mesh", "other"}) {
    if (std::holds_alternative<double>(converted[name].content()))
      converted.set(name, meshes.at(converted[name].count()));
  }
  return converted;
}

void prepareForJs(const Job& job, const Value& value) {
  if (const auto* mesh = std::get_if<MeshRef>(&value.content())) bulkOf(job, **mesh);
  if (const auto* fields = std::get_if<Value::Record>(&value.content())) {
    for (const Value::Field& field : *fields) prepareForJs(job, field.value);
  }
}

Napi::Value toJs(Napi::Env env, const Value& value, MeshTable& meshes) {
  return std::visit(ToJs{env, meshes}, value.content());
}

}  // namespace meshlens
