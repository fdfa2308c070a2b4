// Finds the pose of one mesh on another, from nothing. Thousands of starts are fitted roughly on a few
// points, and ever fewer of them on ever more. docs/methods/compare.md has the whole method.
#include <cstdio>

#include "ops/align/fit.hpp"
#include "ops/align/starts.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A round of the rough search. Each costs less than the one before.
struct Round {
  size_t points;
  int passes;
  float firstCutoff, lastCutoff;
  /// What goes on to the next.
  size_t survivors;
  float margin;
};
constexpr Round kRounds[] = {{24, 3, 0.8f, 0.45f, 768, 1},
                             {48, 4, 0.5f, 0.25f, 160, 0.5f},
                             {128, 5, 0.3f, 0.2f, 48, 0.25f},
                             {512, 3, 0.2f, 0.12f, 32, 0.1f}};

/// Poses are judged at no finer a cutoff, so that the facets of a round part do not tell them apart.
constexpr float kJudgingCutoff = 0.01f;
/// The least is well above the rounding of floats. Beyond the most, far parts of a shape attract each other.
constexpr float kLeastCutoff = 1e-4f, kMostCutoff = 0.3f;
/// Tukey's 4.685 standard deviations, in median distances.
constexpr float kCutoffInMedians = 4.685f * 1.4826f;
/// Differences in cost, which are about the share of the points that tells two poses apart. Poses within the
/// first are reported as equally good. Within the second, a handful of points, nothing speaks for either.
constexpr float kEquallyGood = 0.002f, kTied = 0.0004f;
/// Sizes that differ by more than this are in different units.
constexpr double kMostSizeRatio = 100;

struct Problem {
  const Outline &moving, &fixed;
  const Mesh& fixedMesh;
  bool fitsScale;

  /// The pose that leaves the moving mesh where its file has it.
  Pose asGiven() const {
    const Vec3d far{1e6, 1e6, 1e6}, shift = (moving.centre - fixed.centre) / fixed.radius;
    return {{},
            lowest(highest(shift, -far), far).as<float>(),
            static_cast<float>(clamp(moving.radius / fixed.radius, 1e-6, 1e6))};
  }
};

struct Solution {
  Pose pose;
  size_t equalPoses;
  double inliers;
  float medianDistance;
};

std::vector<Pose> startsOf(const Problem& problem) {
  std::vector<Pose> starts;
  // Of unknown size, the moving mesh is all of the fixed one or a part of it.
  const float given = problem.asGiven().scale;
  int choice = 0;
  if (!problem.fitsScale) addCentredStarts(starts, given);
  for (const float scale : problem.fitsScale ? std::vector{1.0f, 0.85f, 0.7f} : std::vector{given}) {
    if (problem.fitsScale) addCentredStarts(starts, scale);
    addAnchoredStarts(starts, problem.moving.patches, problem.fixed.patches, scale, choice++);
  }
  return starts;
}

std::vector<Pose> searchRoughly(Exec& exec, const Problem& problem, const Fixed& fixed) {
  const Array<Vec3f> places(problem.moving.patches.size());
  std::ranges::transform(problem.moving.patches, places.begin(), &Patch::point);
  const Buffer<Vec3f> points = exec.upload(places);
  std::vector<Pose> poses = startsOf(problem);
  for (const Round& round : kRounds) {
    const Passes passes{round.passes, round.firstCutoff, round.lastCutoff, problem.fitsScale};
    poses = fit(exec, fixed, evenlyAmong(exec, points, round.points), poses, passes).poses;
    poses = bestDistinct(std::move(poses), round.survivors, round.margin);
  }
  return poses;
}

/// Those of one of the poses.
std::vector<float> distancesOf(Exec& exec, const Fitted& fitted, size_t pose) {
  const size_t count = fitted.distances.size() / fitted.poses.size();
  const Array<float> distances = exec.download(fitted.distances.slice(pose * count, count));
  return {distances.begin(), distances.end()};
}

size_t cheapestOf(const std::vector<Pose>& poses) {
  return std::ranges::min_element(poses, {}, &Pose::cost) - poses.begin();
}

/// Fits the poses on the mesh itself, while the cutoff closes in on the noise of the best. Returns that
/// cutoff.
float narrowDown(Exec& exec, const Problem& problem, const Fixed& fixed, std::vector<Pose>& poses) {
  const Buffer<Vec3f> points = evenlyAmong(exec, problem.moving.points, 1024);
  float cutoff = 0.1f;
  for (int round = 0; round < 6; ++round) {
    const Fitted fitted = fit(exec, fixed, points, poses, {4, cutoff, cutoff, problem.fitsScale});
    const float noise = kCutoffInMedians * medianOf(distancesOf(exec, fitted, cheapestOf(fitted.poses)));
    const float last = cutoff;
    cutoff = clamp(max(noise, last / 2.5f), kJudgingCutoff, kMostCutoff);
    poses = bestDistinct(fitted.poses, fitted.poses.size(), 0.05f);
    if (std::fabs(cutoff - last) < last / 4) break;
  }
  return cutoff;
}

Solution solve(Exec& exec, const Problem& problem) {
  exec.job.progress("Aligning", 0);
  const Fixed rough{Guide::of(exec, problem.fixed)};
  std::vector<Pose> poses = searchRoughly(exec, problem, rough);
  exec.job.progress("Aligning", 0.5);
  // A mesh that is in place already stays there, even if it would fit in many other ways.
  const Pose given = problem.asGiven();
  poses.push_back(given);
  const Fixed fixed = rough.exactly(exec, problem.fixedMesh, problem.fixed);
  float cutoff = narrowDown(exec, problem, fixed, poses);

  const auto fitAll = [&](const std::vector<Pose>& from) {
    return fit(exec, fixed, problem.moving.points, from, {2, cutoff, cutoff, problem.fitsScale});
  };
  poses = bestDistinct(std::move(poses), 33, 0.02f);
  if (poses.size() > 1) poses = bestDistinct(fitAll(poses).poses, poses.size(), kEquallyGood);
  const Pose chosen = std::ranges::min(poses, {}, [&](const Pose& pose) {
    return pose.cost <= poses[0].cost + kTied ? pose.distanceTo(given) : kInfinity;
  });

  Solution solution{chosen, poses.size()};
  for (int round = 0; round < 4; ++round) {
    const Fitted fitted = fitAll({solution.pose});
    const std::vector<float> distances = distancesOf(exec, fitted, 0);
    solution.pose = fitted.poses[0];
    solution.medianDistance = medianOf(distances);
    solution.inliers = std::ranges::count_if(distances, [&](float distance) { return distance < cutoff; }) /
                       static_cast<double>(distances.size());
    const float next = max(kCutoffInMedians * solution.medianDistance, kLeastCutoff);
    if (next > cutoff * 0.75f) break;
    cutoff = next;
  }
  return solution;
}

/// p ↦ scale × turn(p) + shift, in the files' coordinates.
struct Motion {
  Turn<double> turn;
  double scale;
  Vec3d shift;

  static Motion of(const Problem& problem, const Pose& pose) {
    const auto turn = Turn<double>::along(pose.turn.v.as<double>(), pose.turn.w);
    const double scale = problem.fitsScale ? pose.scale * (problem.fixed.radius / problem.moving.radius) : 1;
    const Vec3d centre = problem.fixed.centre + pose.shift.as<double>() * problem.fixed.radius;
    return {turn, scale, centre - turn(problem.moving.centre) * scale};
  }

  Motion undone() const { return {turn.undone(), 1 / scale, turn.undone()(shift) / -scale}; }

  Value toMatrix() const {
    const auto row = [&](Vec3d axis) {
      const Vec3d linear = turn.undone()(axis) * scale;
      return Value::List{linear.x, linear.y, linear.z, dot(shift, axis)};
    };
    return Value::List{row({1, 0, 0}), row({0, 1, 0}), row({0, 0, 1}), Value::List{0, 0, 0, 1}};
  }
};

/// Trimming drops what the fixed mesh lacks, but only up to a half. So the one with less surface moves, and
/// where that is not clear, a cloud moves onto a mesh.
bool secondMoves(const Outline& a, const Outline& b, bool fitsScale) {
  const bool isCloudA = a.normals.empty(), isCloudB = b.normals.empty();
  const double sizes = b.radius / a.radius, areas = fitsScale ? 1 : b.area / a.area * sizes * sizes;
  return areas < (isCloudA == isCloudB ? 0.9 : isCloudB ? 1.5 : 0.67);
}

std::string inThreeDigits(double number) {
  char text[32];
  std::snprintf(text, sizeof text, "%.3g", number);
  return text;
}

void warnOfDoubts(Job& job, const Problem& problem, const Solution& solution) {
  // About a hundredth of the diagonal, which is ten times what scanners miss by.
  constexpr float kLoose = 0.03f;
  if (solution.medianDistance > kLoose) {
    job.warn(std::string("The best pose fits loosely, and may be wrong. The two may be different shapes") +
             (problem.fitsScale ? "." : ", or need their scale fitted."));
  } else if (solution.equalPoses > 1) {
    job.warn(
        "At least " + std::to_string(solution.equalPoses) +
        " poses fit equally well, as on a symmetric part. The deviations may be shown in the wrong places.");
  }
  // A hundredth of the surface.
  if (solution.pose.scale < 0.1f)
    job.warn("One is under a tenth of the other's size, so its place is unsure. Are their units the same?");
}

Value alignment(Exec& exec, const Value& params) {
  const Mesh &a = *params["mesh"].mesh(), &b = *params["other"].mesh();
  const bool fitsScale = params["fitScale"].flag();
  const std::optional<Outline> first = Outline::of(exec, a), second = Outline::of(exec, b);
  if (!first || !second)
    throw Error(ErrorKind::input, std::string("cannot be aligned, since ") +
                                      (first ? "the other mesh" : "it") +
                                      " has fewer than three distinct points");
  const double sizes = first->radius / second->radius;
  if (!fitsScale && max(sizes, 1 / sizes) > kMostSizeRatio)
    throw Error(ErrorKind::input,
                "is " + inThreeDigits(sizes) +
                    " times the size of the other mesh. Give both their units, or fit the scale");

  const bool swapped = secondMoves(*first, *second, fitsScale);
  const Problem problem{swapped ? *second : *first, swapped ? *first : *second, swapped ? a : b, fitsScale};
  const Solution solution = solve(exec, problem);
  warnOfDoubts(exec.job, problem, solution);
  const Motion found = Motion::of(problem, solution.pose), motion = swapped ? found.undone() : found;
  return record({{"matrix", motion.toMatrix()},
                 {"scale", motion.scale},
                 {"inliers", solution.inliers},
                 {"equalPoses", solution.equalPoses}});
}

const Operation alignmentOperation("alignment", alignment);

}  // namespace
}  // namespace meshlens::ML_BACKEND
