// Mass properties by the divergence theorem, as sums over the tetrahedra between each triangle and one point
// (Mirtich, "Fast and accurate computation of polyhedral mass properties", 1996). The second moments are
// summed about the centre of mass itself, since moving them there afterwards would cancel their digits.
#include <array>

#include "mesh/exact_surface.hpp"
#include "mesh/findings/cracks.hpp"
#include "mesh/findings/overlaps.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/findings/topology.hpp"
#include "ops/measure/measure.hpp"

namespace meshlens::ML_BACKEND {
namespace {

using Matrix = std::array<Vec3d, 3>;

/// The integrals of 1, of x, of x² and of (yz, zx, xy) over a solid.
struct Moments {
  double volume;
  Vec3d first, squares, products;

  ML_DEVICE Moments merged(const Moments& other) const {
    return {volume + other.volume, first + other.first, squares + other.squares, products + other.products};
  }
};

ML_DEVICE Vec3d squaresOf(Vec3d p) { return {p.x * p.x, p.y * p.y, p.z * p.z}; }
ML_DEVICE Vec3d productsOf(Vec3d p) { return {p.y * p.z, p.z * p.x, p.x * p.y}; }

/// In the frame.
Moments momentsAbout(Exec& exec, const ExactSurface& surface, Vec3d point) {
  return exec.reduce(surface.triangles.size(), Moments{}, Merge{}, [=] ML_DEVICE(size_t t) {
    const Triangle3d corners = surface.localCorners(t);
    const Vec3d a = corners.a - point, b = corners.b - point, c = corners.c - point, sum = a + b + c;
    const double volume = dot(a, corners.areaVector()) / 6;
    return Moments{volume, sum * (volume / 4),
                   (squaresOf(a) + squaresOf(b) + squaresOf(c) + squaresOf(sum)) * (volume / 20),
                   (productsOf(a) + productsOf(b) + productsOf(c) + productsOf(sum)) * (volume / 20)};
  });
}

/// Jacobi's rotations, which stay accurate where two moments are nearly equal. Ascending.
Vec3d eigenvaluesOf(Matrix m) {
  // Each sweep doubles the digits that are right.
  constexpr int kSweeps = 8;
  for (int step = 0; step < 3 * kSweeps; ++step) {
    const int p = step % 3, q = nextCorner(p), r = previousCorner(p);
    if (m[p][q] == 0) continue;
    const double ratio = (m[q][q] - m[p][p]) / (2 * m[p][q]);
    const double tangent = std::copysign(1, ratio) / (std::fabs(ratio) + std::hypot(ratio, 1));
    const double cosine = 1 / std::hypot(tangent, 1), rp = m[r][p], rq = m[r][q];
    m[p][p] -= tangent * m[p][q];
    m[q][q] += tangent * m[p][q];
    m[p][q] = m[q][p] = 0;
    m[r][p] = m[p][r] = cosine * (rp - tangent * rq);
    m[r][q] = m[q][r] = cosine * (rq + tangent * rp);
  }
  std::array<double, 3> values{m[0].x, m[1].y, m[2].z};
  std::ranges::sort(values);
  return {values[0], values[1], values[2]};
}

/// Whether every edge is run as often one way as the other once the rounding cracks are shut.
bool isBalancedUpToRounding(Exec& exec, const Mesh& mesh) {
  const Cracks& cracks = derive<Cracks>(exec, mesh);
  if (cracks.count == 0 || cracks.count < derive<Topology>(exec, mesh).holes.size()) return false;
  const Surface& surface = derive<Surface>(exec, mesh);
  const Buffer<Index> target = cracks.weld.target;
  const Buffer<Triangle> welded = exec.tabulate<Triangle>(surface.triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = surface.triangles[t];
    return Triangle{target[v.x], target[v.y], target[v.z]};
  });
  const Edges edges = Edges::of(exec, welded, surface.points.size());
  return exec.countIf(edges.size(), [=] ML_DEVICE(size_t e) { return !isBalanced(welded, edges[e]); }) == 0;
}

std::string whyUnbalanced(Exec& exec, const Mesh& mesh) {
  const size_t holes = derive<Topology>(exec, mesh).holes.size();
  if (holes == 0) return "has faces that disagree about which way is out";
  return "is open, with " + formatCount(holes) + (holes == 1 ? " hole" : " holes");
}

void warnOfMiscounts(Exec& exec, const Mesh& mesh) {
  const FaceWinding& winding = derive<FaceWinding>(exec, mesh);
  const size_t count = mesh.triangleCount();
  if (exec.countIf(count, [=] ML_DEVICE(size_t t) { return winding.isBuried(t); }) > 0 ||
      derive<Overlaps>(exec, mesh).solids > 0)
    exec.job.warn("Shells overlap, so what they share is counted twice. Make it solid first, with solidify.");
  if (exec.countIf(count, [=] ML_DEVICE(size_t t) { return winding.isInsideOut(t); }) > 0)
    exec.job.warn("Some of it is inside out, and counts as negative. Make it solid first, with solidify.");
}

}  // namespace

Value massProperties(Exec& exec, const Mesh& mesh, std::optional<double> density) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Totals totals = derive<Totals>(exec, mesh);
  const double unit = surface.frame.toWorldLength(1), cubicUnit = unit * unit * unit;
  const bool balanced = derive<Topology>(exec, mesh).balanced;
  const bool encloses = balanced || isBalancedUpToRounding(exec, mesh);
  Value result = record({{"area", totals.area * unit * unit},
                         {"volume", encloses ? Value(totals.volume * cubicUnit) : Value()}});

  // A ball has 0.09 of this measure, and a double-sided sheet only its rounding.
  const double least = 1e-12 * totals.area * std::sqrt(totals.area);
  if (!encloses || totals.volume <= least) {
    const std::string cause = !encloses                ? whyUnbalanced(exec, mesh)
                              : totals.volume < -least ? "is inside out"
                                                       : "encloses nothing";
    const std::string problem = cause + ", so it has no mass. Make it solid first, with solidify";
    if (density) throw Error(ErrorKind::input, problem);
    exec.job.warn("The mesh " + problem + ".");
    for (const char* field : {"mass", "centreOfMass", "inertia", "principalMoments"})
      result.set(field, nullptr);
    return result;
  }
  if (!balanced) exec.job.warn("The mesh has rounding cracks, which were taken to be shut.");
  warnOfMiscounts(exec, mesh);

  const Vec3d middle = surface.box.centre().as<double>();
  const Moments rough = momentsAbout(exec, surface, middle);
  const Vec3d centre = middle + rough.first / rough.volume;
  const Moments central = momentsAbout(exec, surface, centre);
  const double scale = density.value_or(1) * cubicUnit * unit * unit;
  // Taken from zero, so that no field is −0.
  const Vec3d s = central.squares * scale, p = Vec3d{0, 0, 0} - central.products * scale;
  const Matrix inertia{Vec3d{s.y + s.z, p.z, p.y}, Vec3d{p.z, s.z + s.x, p.x}, Vec3d{p.y, p.x, s.x + s.y}};
  result.set("mass", density.value_or(1) * totals.volume * cubicUnit);
  result.set("centreOfMass", centre * unit + surface.frame.origin);
  result.set("inertia", Value::List(inertia.begin(), inertia.end()));
  result.set("principalMoments", eigenvaluesOf(inertia));
  return result;
}

}  // namespace meshlens::ML_BACKEND
