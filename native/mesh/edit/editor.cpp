#include "mesh/edit/editor.hpp"

namespace meshlens {
namespace {

int cornerAt(Triangle points, Index point) { return points.x == point ? 0 : points.y == point ? 1 : 2; }

Triangle replaced(Triangle triangle, int corner, Index by) {
  triangle[corner] = by;
  return triangle;
}

/// Of the corners, for the triangle's nearest place.
Vec3f weightsAt(const Triangle3d& triangle, Vec3d place) {
  const Vec3d near = triangle.closestTo(place);
  Vec3d weights;
  for (int k = 0; k < 3; ++k)
    weights[k] = length(areaVector(near, triangle[nextCorner(k)], triangle[previousCorner(k)]));
  const double sum = weights.x + weights.y + weights.z;
  return sum > 0 ? (weights / sum).as<float>() : Vec3f{1, 0, 0};
}

}  // namespace

Editor::Editor(Positions positions, Array<Triangle> triangles, Array<Index> vertexOf)
    : positions_(std::move(positions)),
      vertexOf_(std::move(vertexOf)),
      start_(std::move(triangles)),
      startingPoints_(vertexOf_.empty() ? positions_.size() : vertexOf_.size()),
      triangles_(start_.begin(), start_.end()),
      fates_(start_.size(), Fate::keep) {}

Vec3d Editor::position(Index point) const {
  if (point >= startingPoints_) return newPoints_[point - startingPoints_];
  return positions_[vertexOf_.empty() ? point : vertexOf_[point]];
}

Triangle Editor::pointsOf(Index triangle) const {
  const Triangle t = triangles_[triangle];
  return fates_[triangle] == Fate::flip ? Triangle{t.x, t.z, t.y} : t;
}

Triangle3d Editor::cornersOf(Index triangle) const {
  const Triangle t = pointsOf(triangle);
  return {position(t.x), position(t.y), position(t.z)};
}

Index Editor::valuesAt(Index triangle, Index point) const {
  const int corner = cornerAt(triangles_[triangle], point);
  return triangle < start_.size() ? 3 * triangle + corner
                                  : additions_[triangle - start_.size()].values[corner];
}

Index Editor::apexOf(Index triangle, Index a, Index b) const {
  const Triangle t = triangles_[triangle];
  return t.x != a && t.x != b ? t.x : t.y != a && t.y != b ? t.y : t.z;
}

Index Editor::donorOf(Index triangle) const {
  return triangle < start_.size() ? triangle : additions_[triangle - start_.size()].donor;
}

Index Editor::originOf(Index triangle) const {
  const bool isNew = triangle >= start_.size() && !additions_[triangle - start_.size()].isPiece;
  return isNew ? kNone : donorOf(triangle);
}

void Editor::connect() {
  if (connected_) return;
  connected_ = true;
  links_ = {std::vector(pointCount(), kNone), std::vector<Index>(pointCount(), 0),
            std::vector(3 * triangleCount(), kNone), std::vector(3 * triangleCount(), kNone)};
  for (Index corner = 0; corner < 3 * triangleCount(); ++corner) {
    if (has(corner / 3)) link(corner);
  }
}

void Editor::link(Index corner) {
  if (!connected_) return;
  const Index point = triangles_[corner / 3][corner % 3], first = links_.first[point];
  links_.next[corner] = first;
  links_.previous[corner] = kNone;
  if (first != kNone) links_.previous[first] = corner;
  links_.first[point] = corner;
  ++links_.degree[point];
}

void Editor::unlink(Index corner) {
  if (!connected_) return;
  const Index point = triangles_[corner / 3][corner % 3];
  const Index next = links_.next[corner], previous = links_.previous[corner];
  (previous == kNone ? links_.first[point] : links_.next[previous]) = next;
  if (next != kNone) links_.previous[next] = previous;
  --links_.degree[point];
}

std::vector<Index> Editor::trianglesAt(Index point) {
  connect();
  std::vector<Index> found;
  for (Index corner = links_.first[point]; corner != kNone; corner = links_.next[corner]) {
    if (cornerAt(triangles_[corner / 3], point) == int(corner % 3)) found.push_back(corner / 3);
  }
  return found;
}

std::vector<Index> Editor::trianglesOn(Index a, Index b) {
  connect();
  // One end may be the hub of a fan of very many.
  if (links_.degree[a] > links_.degree[b]) exchange(a, b);
  std::vector<Index> found = trianglesAt(a);
  std::erase_if(found, [&](Index t) { return triangles_[t][cornerAt(triangles_[t], b)] != b; });
  return found;
}

Index Editor::addPoint(Vec3d place) {
  newPoints_.push_back(place);
  if (connected_) links_.first.push_back(kNone), links_.degree.push_back(0);
  return pointCount() - 1;
}

Index Editor::addBlend(Blend blend) {
  blends_.push_back(blend);
  return 3 * start_.size() + blends_.size() - 1;
}

Index Editor::append(Triangle points, Addition addition) {
  const Index triangle = triangleCount();
  triangles_.push_back(points);
  fates_.push_back(Fate::keep);
  additions_.push_back(addition);
  if (connected_) links_.next.resize(3 * triangle + 3), links_.previous.resize(3 * triangle + 3);
  for (int k = 0; k < 3; ++k) link(3 * triangle + k);
  changed_ = true;
  return triangle;
}

Index Editor::add(Triangle points, Triangle values, Index donor) {
  return append(points, {values, donorOf(donor), false});
}

Index Editor::addPiece(Index whole, Triangle points, Triangle values) {
  return append(points, {values, donorOf(whole), originOf(whole) != kNone});
}

Index Editor::valuesNear(Index triangle, Index point) {
  const Triangle t = pointsOf(triangle);
  if (t[cornerAt(t, point)] == point) return valuesAt(triangle, point);
  return addBlend({{valuesAt(triangle, t.x), valuesAt(triangle, t.y), valuesAt(triangle, t.z)},
                   weightsAt(cornersOf(triangle), position(point))});
}

Index Editor::addPiece(Index whole, Triangle points) {
  return addPiece(whole, points,
                  {valuesNear(whole, points.x), valuesNear(whole, points.y), valuesNear(whole, points.z)});
}

void Editor::drop(Index triangle) {
  if (!has(triangle)) return;
  for (int k = 0; k < 3; ++k) unlink(3 * triangle + k);
  fates_[triangle] = Fate::drop;
  changed_ = true;
}

void Editor::turnOver(Index triangle) {
  if (has(triangle)) fates_[triangle] = fates_[triangle] == Fate::flip ? Fate::keep : Fate::flip;
  changed_ = true;
}

void Editor::reattach(Index triangle, Index from, Index to) {
  for (int k = 0; k < 3 && has(triangle); ++k) {
    if (triangles_[triangle][k] != from) continue;
    unlink(3 * triangle + k);
    triangles_[triangle][k] = to;
    link(3 * triangle + k);
    changed_ = true;
  }
}

Index Editor::split(Index a, Index b, Vec3d place) {
  const Vec3d along = position(b) - position(a);
  const double reach = dot(place - position(a), along), squared = squaredLength(along);
  const float share = squared > 0 ? clamp(reach / squared, 0.0, 1.0) : 0;
  const Index middle = addPoint(place);
  for (const Index t : trianglesOn(a, b)) {
    const Triangle points = pointsOf(t);
    const Triangle values{valuesAt(t, points.x), valuesAt(t, points.y), valuesAt(t, points.z)};
    const Index between = blend(valuesAt(t, a), valuesAt(t, b), share);
    for (const int corner : {cornerAt(points, b), cornerAt(points, a)})
      addPiece(t, replaced(points, corner, middle), replaced(values, corner, between));
    drop(t);
  }
  return middle;
}

bool Editor::flip(Index a, Index b) {
  const std::vector<Index> both = trianglesOn(a, b);
  if (both.size() != 2) return false;
  const auto runsToB = [&](Index t) { return pointsOf(t)[nextCorner(cornerAt(pointsOf(t), a))] == b; };
  // Where one is a sliver, both new triangles lie in the other, and take its material and texture.
  const bool firstIsLarger = cornersOf(both[0]).area() >= cornersOf(both[1]).area();
  const Index larger = both[!firstIsLarger], smaller = both[firstIsLarger];
  const Index c = apexOf(larger, a, b), d = apexOf(smaller, a, b);
  if (runsToB(larger) == runsToB(smaller) || c == d || !trianglesOn(c, d).empty()) return false;
  if (!runsToB(larger)) exchange(a, b);
  const Index own = valuesAt(smaller, d), atC = valuesAt(larger, c);
  const Index atD = addBlend({.of = {own, own, own}, .uvFrom = valuesNear(larger, d)});
  addPiece(larger, {a, d, c}, {valuesAt(larger, a), atD, atC});
  addPiece(larger, {d, b, c}, {atD, valuesAt(larger, b), atC});
  drop(larger);
  drop(smaller);
  return true;
}

}  // namespace meshlens
