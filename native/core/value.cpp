#include "core/value.hpp"

#include "core/error.hpp"

namespace meshlens {

Value::Value() = default;
Value::Value(std::nullptr_t) {}
Value::Value(bool flag) : content_(flag) {}
Value::Value(double number) : content_(number) {}
Value::Value(std::string text) : content_(std::move(text)) {}
Value::Value(const char* text) : content_(std::string(text)) {}
Value::Value(TypedArray array) : content_(std::move(array)) {}
Value::Value(MeshRef mesh) : content_(std::move(mesh)) {}
Value::Value(List items) : content_(std::move(items)) {}
Value::Value(Record fields) : content_(std::move(fields)) {}
Value::Value(const Value&) = default;
Value::Value(Value&&) noexcept = default;
Value::~Value() = default;

Value& Value::operator=(Value other) noexcept {
  content_ = std::move(other.content_);
  name_ = std::move(other.name_);
  return *this;
}

Value record(std::initializer_list<Value::Field> fields) { return Value::Record(fields); }

Value::List Value::listOf(Vec3d vector) { return {vector.x, vector.y, vector.z}; }

void Value::reject(const std::string& expected) const {
  throw Error(ErrorKind::usage, (name_.empty() ? "a value" : name_) + " must be " + expected);
}

Value Value::operator[](std::string_view name) const {
  Value found;
  if (const auto* fields = std::get_if<Record>(&content_)) {
    for (const Field& field : *fields) {
      if (field.name == name) found = field.value;
    }
  }
  found.name_ = name;
  return found;
}

void Value::set(std::string name, Value value) {
  if (isNull()) content_ = Record();
  auto& fields = std::get<Record>(content_);
  std::erase_if(fields, [&](const Field& field) { return field.name == name; });
  fields.push_back({std::move(name), std::move(value)});
}

bool Value::flag() const {
  if (const auto* flag = std::get_if<bool>(&content_)) return *flag;
  reject("true or false");
}

double Value::number() const {
  const auto* number = std::get_if<double>(&content_);
  if (!number || !std::isfinite(*number)) reject("a finite number");
  return *number;
}

uint64_t Value::count() const {
  const double value = number();
  if (value < 0 || value > 0x1p53 || value != std::floor(value)) reject("a whole number, zero or more");
  return static_cast<uint64_t>(value);
}

std::string Value::text() const {
  if (const auto* text = std::get_if<std::string>(&content_)) return *text;
  reject("text");
}

Vec3d Value::vector() const {
  const List parts = items();
  if (parts.size() != 3) reject("three numbers");
  return {parts[0].number(), parts[1].number(), parts[2].number()};
}

MeshRef Value::mesh() const {
  if (const auto* mesh = std::get_if<MeshRef>(&content_)) return *mesh;
  reject("a mesh");
}

Value::List Value::items() const {
  if (isNull()) return {};
  const auto* list = std::get_if<List>(&content_);
  if (!list) reject("a list");
  List named = *list;
  for (Value& item : named) item.name_ = "each of " + name_;
  return named;
}

size_t Value::placeAmong(std::initializer_list<std::string_view> names) const {
  const auto found = std::find(names.begin(), names.end(), text());
  if (found != names.end()) return found - names.begin();
  std::string choices;
  for (std::string_view name : names) (choices += choices.empty() ? "one of " : ", ") += name;
  reject(choices);
}

Array<uint8_t> Value::bytes(ScalarType type, size_t elementSize) const {
  const auto* typed = std::get_if<TypedArray>(&content_);
  if (!typed || typed->type != type || typed->bytes.size() % elementSize != 0) {
    reject("an array of the right type and length");
  }
  return typed->bytes;
}

}  // namespace meshlens
