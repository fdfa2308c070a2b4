#include "mesh/normals.hpp"

#include "core/registry.hpp"
#include "mesh/layer.hpp"

namespace meshlens::ML_BACKEND {
namespace {

bool perFace(const Value& params) { return params["per"].choice<bool>({"vertex", "face"}); }
bool inDouble(const Value& params) { return params["precision"].choice<bool>({"single", "double"}); }

template <class T>
Array<Vec3<T>> requestedNormals(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const auto weight = params["weight"].choice<Weight>({"angle", "area", "uniform"});
  requireFaces(mesh, "take normals from");
  return exec.download(perFace(params) ? faceNormals<T>(exec, mesh) : vertexNormals<T>(exec, mesh, weight));
}

Value normalLayer(Exec& exec, const Value& params) {
  const char* domain = perFace(params) ? "face" : "vertex";
  return record({{"layer", inDouble(params)
                               ? layer("normal", "normal", domain, requestedNormals<double>(exec, params))
                               : layer("normal", "normal", domain, requestedNormals<float>(exec, params))}});
}

Value normals(Exec& exec, const Value& params) {
  Attribute attribute{"normal", perFace(params) ? Domain::face : Domain::vertex, 3};
  if (inDouble(params)) {
    attribute.stored = ScalarType::float64;
    attribute.exact = requestedNormals<double>(exec, params).as<double>();
    attribute.values = Array<float>(attribute.exact.size());
    std::ranges::copy(attribute.exact, attribute.values.begin());
  } else {
    attribute.values = requestedNormals<float>(exec, params).as<float>();
  }
  Mesh mesh = *params["mesh"].mesh();
  mesh.setAttribute(std::move(attribute));
  return record({{"mesh", share(std::move(mesh))},
                 {"per", params["per"]},
                 {"weight", params["weight"]},
                 {"precision", params["precision"]}});
}

const Operation normalLayerOperation("normalLayer", normalLayer);
const Operation normalsOperation("normals", normals);

}  // namespace
}  // namespace meshlens::ML_BACKEND
