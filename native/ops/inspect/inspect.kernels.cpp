#include "mesh/findings/cracks.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/overlaps.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/findings/topology.hpp"
#include "ops/inspect/places.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Value inspect(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  exec.job.progress("Checking edges", 0);
  const Topology& topology = derive<Topology>(exec, mesh);
  const Cracks& cracks = derive<Cracks>(exec, mesh);
  const Totals& totals = derive<Totals>(exec, mesh);
  const Frame frame = derive<Surface>(exec, mesh).frame;
  const double area = frame.toWorldLength(frame.toWorldLength(totals.area));
  const double volume = frame.toWorldLength(frame.toWorldLength(frame.toWorldLength(totals.volume)));
  const Box3d bounds = boundsOf(exec.job, mesh);
  const uint64_t intersections = derive<Intersections>(exec, mesh).pairs;
  exec.job.progress("Finding buried faces", 0);
  const auto count = [&](Kind kind) { return findingsOf(exec, mesh, kind).size(); };
  const Value inspection = record({{"triangles", mesh.triangleCount()},
                                   {"vertices", topology.vertices},
                                   {"edges", topology.edges},
                                   {"components", topology.components},
                                   {"cavities", countCavities(exec, mesh)},
                                   {"boundaryEdges", topology.boundaryEdges.size()},
                                   {"holes", topology.holes.size()},
                                   {"roundingCracks", cracks.count},
                                   {"crackTolerance", cracks.count > 0 ? Value(cracks.tolerance) : Value()},
                                   {"nonManifoldEdges", topology.nonManifoldEdges.size()},
                                   {"nonManifoldVertices", topology.nonManifoldVertices.size()},
                                   {"misorientedEdges", topology.misorientedEdges.size()},
                                   {"degenerateTriangles", count(Kind::degenerateTriangles)},
                                   {"duplicateTriangles", count(Kind::duplicateTriangles)},
                                   {"selfIntersections", intersections},
                                   {"buriedFaces", count(Kind::buriedFaces)},
                                   {"insideOutFaces", count(Kind::insideOutFaces)},
                                   {"strayVertices", count(Kind::strayVertices)},
                                   {"overlappingObjects", derive<Overlaps>(exec, mesh).solids},
                                   {"closed", topology.boundaryEdges.empty()},
                                   {"area", area},
                                   {"volume", topology.balanced ? Value(volume) : Value()},
                                   {"bboxMin", bounds.low},
                                   {"bboxMax", bounds.high},
                                   {"unit", mesh.unit.empty() ? Value() : Value(mesh.unit)}});
  return record({{"inspection", inspection}});
}

const Operation inspectOperation("inspect", inspect);

}  // namespace
}  // namespace meshlens::ML_BACKEND
