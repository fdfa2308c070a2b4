// Attributes that mean something beside "normal", "color" and "uv", as animated models have them.
#pragma once

#include <algorithm>
#include <string_view>

#include "mesh/mesh.hpp"

namespace meshlens {

inline bool is(const Attribute& attribute, std::string_view name, int width) {
  return attribute.name == name && attribute.width == width;
}

/// Whether its name is `stem` and then a number.
inline bool isNumbered(const Attribute& attribute, std::string_view stem, int width) {
  const std::string& name = attribute.name;
  return attribute.width == width && name.size() > stem.size() && name.starts_with(stem) &&
         name.find_first_not_of("0123456789", stem.size()) == std::string::npos;
}

/// "uv", "uv1", "uv2", …
inline bool isUvSet(const Attribute& attribute) {
  return is(attribute, "uv", 2) || isNumbered(attribute, "uv", 2);
}

/// "morph0", "morph1", …: how far a morph target moves each vertex, in the mesh's unit.
inline bool isMorph(const Attribute& attribute) { return isNumbered(attribute, "morph", 3); }

/// A unit vector, and then 1 or −1 for the side that the bitangent is on.
inline bool isTangent(const Attribute& attribute) { return is(attribute, "tangent", 4); }

/// Whole numbers name something, and nothing lies between two of them.
inline bool isLabel(const Attribute& attribute) {
  return attribute.stored < ScalarType::float32 && !isUvSet(attribute) && !isTangent(attribute) &&
         !isMorph(attribute) && !is(attribute, "color", 4) && !is(attribute, "normal", 3);
}

/// How many joints may pull on a vertex: the width of both "joints" and "weights". 0 without a skin.
inline int influencesOf(const Mesh& mesh) {
  const Attribute *joints = mesh.attribute("joints"), *weights = mesh.attribute("weights");
  const bool match = joints && weights && joints->width == weights->width &&
                     joints->domain == weights->domain && joints->domain != Domain::face;
  return match ? joints->width : 0;
}

/// Component `k` of a blend of tangents, made a tangent again.
ML_SHARED inline float tangentComponent(const float* blend, int k) {
  if (k == 3) return blend[3] < 0 ? -1 : 1;
  const Vec3f direction = normalized(Vec3f{blend[0], blend[1], blend[2]});
  return direction == Vec3f{0, 0, 0} ? k == 0 : direction[k];
}

}  // namespace meshlens
