// What operations take and return: JSON, plus typed arrays and meshes.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "core/array.hpp"
#include "core/vec.hpp"

namespace meshlens {

struct Mesh;
using MeshRef = std::shared_ptr<const Mesh>;

enum class ScalarType { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

template <class T>
constexpr ScalarType scalarTypeOf() {
  if constexpr (requires { typename T::Scalar; })
    return scalarTypeOf<typename T::Scalar>();
  else if constexpr (std::is_same_v<T, int8_t>)
    return ScalarType::int8;
  else if constexpr (std::is_same_v<T, uint8_t>)
    return ScalarType::uint8;
  else if constexpr (std::is_same_v<T, int16_t>)
    return ScalarType::int16;
  else if constexpr (std::is_same_v<T, uint16_t>)
    return ScalarType::uint16;
  else if constexpr (std::is_same_v<T, int32_t>)
    return ScalarType::int32;
  else if constexpr (std::is_same_v<T, uint32_t>)
    return ScalarType::uint32;
  else if constexpr (std::is_same_v<T, float>)
    return ScalarType::float32;
  else {
    static_assert(std::is_same_v<T, double>, "JavaScript has no typed array of this");
    return ScalarType::float64;
  }
}

struct TypedArray {
  ScalarType type;
  Array<uint8_t> bytes;
};

/// Reading a value as what it is not throws a `usage` Error that names the field. So does reading
/// one that is missing: defaults belong in the table of operations, and what is optional is asked for with
/// `has`.
class Value {
 public:
  struct Field;
  using List = std::vector<Value>;
  using Record = std::vector<Field>;
  using Content = std::variant<std::nullptr_t, bool, double, std::string, TypedArray, MeshRef, List, Record>;

  Value();
  Value(std::nullptr_t);
  Value(bool flag);
  Value(double number);
  template <class T>
    requires std::is_arithmetic_v<T>
  Value(T number) : Value(static_cast<double>(number)) {}
  Value(std::string text);
  Value(const char* text);
  Value(TypedArray array);
  /// Vectors are flattened: an Array<Vec3f> becomes a Float32Array.
  template <class T>
  Value(const Array<T>& array) : Value(TypedArray{scalarTypeOf<T>(), array.template as<uint8_t>()}) {}
  template <class T>
  Value(Vec3<T> vector) : Value(listOf(vector.template as<double>())) {}
  /// The engine keeps the mesh, and the caller gets its MeshInfo. A result holds at most one.
  Value(MeshRef mesh);
  Value(List items);
  Value(Record fields);
  Value(const Value&);
  Value(Value&&) noexcept;
  Value& operator=(Value) noexcept;
  ~Value();

  const Content& content() const { return content_; }
  bool isNull() const { return content_.index() == 0; }

  /// A missing field reads as null.
  Value operator[](std::string_view name) const;
  bool has(std::string_view name) const { return !(*this)[name].isNull(); }
  void set(std::string name, Value value);

  bool flag() const;
  /// Finite.
  double number() const;
  /// A whole number, zero or more.
  uint64_t count() const;
  std::string text() const;
  Vec3d vector() const;
  MeshRef mesh() const;
  /// Null reads as no items.
  List items() const;

  /// The enumerator at the text's place among `names`.
  template <class Enum>
  Enum choice(std::initializer_list<std::string_view> names) const {
    return static_cast<Enum>(placeAmong(names));
  }

  template <class T>
  bool holdsArray() const {
    const auto* typed = std::get_if<TypedArray>(&content_);
    return typed && typed->type == scalarTypeOf<T>();
  }
  template <class T>
  Array<T> array() const {
    return bytes(scalarTypeOf<T>(), sizeof(T)).template as<T>();
  }

 private:
  static List listOf(Vec3d vector);
  [[noreturn]] void reject(const std::string& expected) const;
  size_t placeAmong(std::initializer_list<std::string_view> names) const;
  Array<uint8_t> bytes(ScalarType type, size_t elementSize) const;

  Content content_;
  std::string name_;
};

struct Value::Field {
  std::string name;
  Value value;
};

/// record({{"triangles", 12}, {"closed", true}})
Value record(std::initializer_list<Value::Field> fields);

}  // namespace meshlens
