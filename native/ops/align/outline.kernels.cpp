#include "ops/align/outline.hpp"

#include <tuple>

#include "core/bits.hpp"
#include "mesh/distance/point_tree.hpp"
#include "mesh/distance/sampling.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A fit to this many points is off by a few hundredths of their noise.
constexpr size_t kPoints = 1 << 14;
/// Ten neighbours among this many span a twentieth of the diagonal, which is far above a scanner's noise.
constexpr size_t kPatches = 1 << 11;
constexpr int kNeighbours = 10;
/// A point whose neighbours reach this many times as far as is usual lies in a quarter of the usual density.
constexpr float kStrayReach = 2;
/// Half a megabyte, which stays in a processor's cache. A cell is about a seventieth of the diagonal.
constexpr double kCells = 1 << 17;
/// In radii. Points further out are strays, and must not overflow.
constexpr double kFarthest = 1e6;

/// Each place once, since depth cameras put all the pixels that they missed at zero.
std::vector<Vec3d> placesOfCloud(const Mesh& cloud) {
  const uint64_t all = cloud.vertexCount(), count = min<uint64_t>(all, kPoints);
  std::vector<Vec3d> places(count);
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t first = i * all / count, end = (i + 1) * all / count;
    places[i] = cloud.positions[first + mix(i + 1) % (end - first)];
  }
  std::ranges::sort(places,
                    [](Vec3d a, Vec3d b) { return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z); });
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

/// A symmetric matrix, by its rows.
struct Spread {
  Vec3f x, y, z;

  ML_DEVICE Vec3f operator*(Vec3f v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  ML_DEVICE float trace() const { return x.x + y.y + z.z; }
  ML_DEVICE Spread withUnitTrace() const {
    const float by = trace() > 1e-30f ? 1 / trace() : 0;
    return {x * by, y * by, z * by};
  }

  /// The direction of least spread is that of the adjugate's greatest, which squaring brings out.
  ML_DEVICE Vec3f thinnest() const {
    Spread power = Spread{cross(y, z), cross(z, x), cross(x, y)}.withUnitTrace();
    for (int i = 0; i < 3; ++i)
      power = Spread{power * power.x, power * power.y, power * power.z}.withUnitTrace();
    const int axis = largestAxis(Vec3f{power.x.x, power.y.y, power.z.z});
    const Vec3f normal = normalized(axis == 0 ? power.x : axis == 1 ? power.y : power.z);
    return squaredLength(normal) > 0 ? normal : Vec3f{0, 0, 1};
  }
};

/// The plane that fits the point's nearest neighbours (Hoppe et al. 1992).
ML_DEVICE Patch patchAt(const Bvh& tree, Vec3f point) {
  float squared[kNeighbours] = {}, reach = kInfinity;
  Index leaves[kNeighbours];
  int found = 0;
  tree.search(
      reach, [&](const Box3f& box) { return box.squaredDistanceTo(point); },
      [&](Index leaf) {
        const float distance = squaredLength(tree.leaves[leaf].a - point);
        if (distance >= reach) return;
        int at = found < kNeighbours ? found++ : kNeighbours - 1;
        for (; at > 0 && squared[at - 1] > distance; --at)
          squared[at] = squared[at - 1], leaves[at] = leaves[at - 1];
        squared[at] = distance, leaves[at] = leaf;
        if (found == kNeighbours) reach = squared[kNeighbours - 1];
      });
  Vec3f mean{0, 0, 0};
  for (int k = 0; k < found; ++k) mean += (tree.leaves[leaves[k]].a - point) / static_cast<float>(found);
  Spread spread{};
  for (int k = 0; k < found; ++k) {
    const Vec3f away = tree.leaves[leaves[k]].a - point - mean;
    spread.x += away * away.x, spread.y += away * away.y, spread.z += away * away.z;
  }
  spread = spread.withUnitTrace();
  const Vec3f normal = spread.thinnest();
  return {point, normal, std::sqrt(squared[found - 1]), dot(normal, spread * normal)};
}

/// All but strays lie within a few radii.
Box3f usualBox() { return {{-4, -4, -4}, {4, 4, 4}}; }

/// Without those of strays.
std::vector<Patch> patchesAt(Exec& exec, const Buffer<Vec3f>& points) {
  const Bvh tree = treeOfPoints(exec, points, usualBox());
  const Array<Patch> all = exec.download(
      exec.tabulate<Patch>(points.size(), [=] ML_DEVICE(size_t i) { return patchAt(tree, points[i]); }));
  std::vector<float> reaches(all.size());
  std::ranges::transform(all, reaches.begin(), &Patch::reach);
  const float usual = medianOf(std::move(reaches));
  std::vector<Patch> kept(all.begin(), all.end());
  std::erase_if(kept, [&](const Patch& patch) { return patch.reach > kStrayReach * usual; });
  return kept;
}

/// A first outline, from medians, which strays cannot move. It has no patches yet.
std::optional<Outline> roughOutlineOf(Exec& exec, const std::vector<Vec3d>& places,
                                      const Buffer<Vec3f>& normals) {
  if (places.size() < 3) return std::nullopt;
  const auto median = [&](const auto& measure) {
    std::vector<double> values(places.size());
    std::ranges::transform(places, values.begin(), measure);
    return medianOf(std::move(values));
  };
  const Vec3d centre{median([](Vec3d p) { return p.x; }), median([](Vec3d p) { return p.y; }),
                     median([](Vec3d p) { return p.z; })};
  const double radius = median([&](Vec3d p) { return largestComponent(absolute(p - centre)); });
  if (!(radius > 0)) return std::nullopt;
  const Array<Vec3f> near(places.size());
  const Vec3d far{kFarthest, kFarthest, kFarthest};
  std::ranges::transform(places, near.begin(), [&](Vec3d place) {
    return lowest(highest((place - centre) / radius, -far), far).as<float>();
  });
  const Buffer<Vec3f> points = exec.upload(near);
  const Buffer<Index> order = coherentOrder(exec, points, usualBox());
  return Outline{centre, radius, exec.gather(points, order),
                 normals.empty() ? normals : exec.gather(normals, order)};
}

std::optional<Outline> roughOutlineOf(Exec& exec, const Mesh& mesh) {
  if (mesh.faceCount() == 0) return roughOutlineOf(exec, placesOfCloud(mesh), {});
  const Surface& surface = derive<Surface>(exec, mesh);
  const Buffer<Site> sites = samplesOn(exec, surface, kPoints);
  std::vector<Vec3d> places(sites.size());
  std::ranges::transform(exec.download(sites), places.begin(),
                         [&](const Site& site) { return surface.frame.toWorld(site.point); });
  return roughOutlineOf(exec, places, exec.tabulate<Vec3f>(sites.size(), [=] ML_DEVICE(size_t i) {
    return normalized(surface.corners(sites[i].triangle).areaVector());
  }));
}

/// Hands each cell's patch on along one axis, both ways, to the cells that have no nearer one.
void sweep(Exec& exec, const Guide& guide, int axis) {
  const Vec3<int> strides{guide.cells.y * guide.cells.z, guide.cells.z, 1};
  const int slow = axis == 0 ? 1 : 0, fast = axis == 2 ? 1 : 2, count = guide.cells[axis];
  exec.forEach(guide.cells[slow] * guide.cells[fast], [=] ML_DEVICE(size_t line) {
    Vec3<int> cell{0, 0, 0};
    cell[slow] = static_cast<int>(line) / guide.cells[fast],
    cell[fast] = static_cast<int>(line) % guide.cells[fast];
    Index carried = kNone;
    for (int step = 0; step < 2 * count; ++step) {
      cell[axis] = step < count ? step : 2 * count - 1 - step;
      Index& own = guide.nearest[dot(cell, strides)];
      if (own != kNone && carried != kNone && own != carried) {
        const Vec3f middle = guide.low + (cell.as<float>() + Vec3f{0.5f, 0.5f, 0.5f}) / guide.cellsPerUnit;
        if (squaredLength(guide.patches[carried].point - middle) <
            squaredLength(guide.patches[own].point - middle))
          own = carried;
      }
      if (own == kNone) own = carried;
      carried = own;
    }
  });
}

}  // namespace

Buffer<Vec3f> evenlyAmong(Exec& exec, const Buffer<Vec3f>& points, size_t count) {
  if (points.size() <= count) return points;
  return exec.tabulate<Vec3f>(
      count, [=] ML_DEVICE(size_t i) { return points[(2 * i + 1) * points.size() / (2 * count)]; });
}

std::optional<Outline> Outline::of(Exec& exec, const Mesh& mesh) {
  std::optional<Outline> outline = roughOutlineOf(exec, mesh);
  if (!outline) return outline;
  std::vector<Patch> patches = patchesAt(exec, evenlyAmong(exec, outline->points, kPatches));
  Vec3d sum{0, 0, 0};
  for (const Patch& patch : patches) sum += patch.point.as<double>();
  const Vec3f centre = (sum / static_cast<double>(patches.size())).as<float>();
  double squares = 0;
  for (const Patch& patch : patches) squares += squaredLength(patch.point - centre);
  const float radius = std::sqrt(squares / patches.size());
  if (!(radius > 0)) return std::nullopt;

  double area = 0;
  for (Patch& patch : patches) {
    patch.point = (patch.point - centre) / radius, patch.reach /= radius;
    area += kPi * patch.reach * patch.reach / kNeighbours;
  }
  const Buffer<Vec3f> rough = outline->points;
  return Outline{
      outline->centre + centre.as<double>() * outline->radius,
      outline->radius * radius,
      exec.tabulate<Vec3f>(rough.size(), [=] ML_DEVICE(size_t i) { return (rough[i] - centre) / radius; }),
      outline->normals,
      std::move(patches),
      area};
}

Guide Guide::of(Exec& exec, const Outline& outline) {
  const Buffer<Vec3f> points = outline.points, normals = outline.normals;
  const Buffer<Patch> patches = normals.empty()
                                    ? exec.upload(Array<Patch>::adopt(patchesAt(exec, points)))
                                    : exec.tabulate<Patch>(points.size(), [=] ML_DEVICE(size_t i) {
                                        return Patch{points[i], normals[i], 0, 0};
                                      });
  Box3f box = Box3f::empty();
  for (const Patch& patch : outline.patches) box = box.merged(Box3f::around(patch.point));
  // The margin gives a flat outline some depth, and holds the points of a pose that is roughly right.
  box = box.grown({0.2f, 0.2f, 0.2f});
  const Vec3f size = box.size();
  const float cell = std::cbrt(size.x * size.y * size.z / kCells);
  const Vec3<int> cells = (size / cell).as<int>() + Vec3<int>{1, 1, 1};
  const float spacing = std::sqrt(outline.area / patches.size());
  const Guide guide{patches, exec.filled<Index>(cells.x * cells.y * cells.z, kNone),
                    box.low, 1 / cell,
                    cells,   cell + spacing};
  exec.forEach(patches.size(),
               [=] ML_DEVICE(size_t i) { fetchMin(guide.nearest[guide.cellOf(patches[i].point)], i); });
  for (int axis = 2; axis >= 0; --axis) sweep(exec, guide, axis);
  return guide;
}

}  // namespace meshlens::ML_BACKEND
