#include "ops/align/starts.hpp"

#include <algorithm>

namespace meshlens {
namespace {

/// Any turn is then within about 25° of one, from where a fit finds its way.
constexpr int kTurns = 768, kSpins = 12;
/// Sites on a fixed mesh of the moving one's size. They are then about a quarter of its radius apart.
constexpr float kSites = 160;
/// Seven degrees, or a tenth of the radius. Nearer poses come to the same end.
constexpr float kDistinct = 0.1f;

/// The shortest that takes one unit vector onto another.
Turn<float> turnOnto(Vec3f from, Vec3f to) {
  if (dot(from, to) > -0.9999f) return Turn<float>::along(cross(from, to), 1 + dot(from, to));
  return Turn<float>::along(cross(from, std::fabs(from.x) < 0.5f ? Vec3f{1, 0, 0} : Vec3f{0, 1, 0}), 0);
}

/// Flat, so that its normal is sure, and central, so that an error in it moves the other points little. Each
/// choice looks in another stretch of the outline.
const Patch& anchorAmong(const std::vector<Patch>& patches, int choice) {
  const size_t half = patches.size() / 2, first = choice % 2 * half;
  return *std::min_element(patches.begin() + first, patches.begin() + first + max<size_t>(half, 1),
                           [](const Patch& a, const Patch& b) {
                             const auto doubt = [](const Patch& p) {
                               return (p.roughness + 0.01f) * (length(p.point) + 1);
                             };
                             return doubt(a) < doubt(b);
                           });
}

}  // namespace

// Alexa, "Super-Fibonacci spirals", 2022.
void addCentredStarts(std::vector<Pose>& starts, float scale) {
  constexpr double kPsi = 1.533751168755204288;
  for (int i = 0; i < kTurns; ++i) {
    const double s = i + 0.5, inner = std::sqrt(s / kTurns), outer = std::sqrt(1 - s / kTurns);
    const double alpha = 2 * kPi * s / std::sqrt(2.0), beta = 2 * kPi * s / kPsi;
    const Vec3d v{inner * std::sin(alpha), inner * std::cos(alpha), outer * std::sin(beta)};
    starts.push_back({{v.as<float>(), static_cast<float>(outer * std::cos(beta))}, {0, 0, 0}, scale});
  }
}

void addAnchoredStarts(std::vector<Pose>& starts, const std::vector<Patch>& moving,
                       const std::vector<Patch>& fixed, float scale, int choice) {
  const Patch& anchor = anchorAmong(moving, choice);
  const size_t sites = min<float>(kSites / min(scale * scale, 1.0f), fixed.size());
  for (size_t i = 0; i < sites; ++i) {
    const Patch& site = fixed[i * fixed.size() / sites];
    for (const Vec3f normal : {site.normal, -site.normal}) {
      const Turn<float> laid = turnOnto(anchor.normal, normal);
      for (int spin = 0; spin < kSpins; ++spin) {
        // Neighbouring sites take different spins.
        const float half = kPi * (spin + 0.618 * i) / kSpins;
        const Turn<float> turn = laid.then({normal * std::sin(half), std::cos(half)});
        starts.push_back({turn, site.point - turn(anchor.point) * scale, scale});
      }
    }
  }
}

std::vector<Pose> bestDistinct(std::vector<Pose> poses, size_t count, float margin) {
  std::ranges::stable_sort(poses, {}, &Pose::cost);
  std::vector<Pose> kept;
  for (const Pose& pose : poses) {
    if (kept.size() == count || pose.cost > poses[0].cost + margin) break;
    if (std::ranges::none_of(kept, [&](const Pose& better) { return better.distanceTo(pose) < kDistinct; }))
      kept.push_back(pose);
  }
  return kept;
}

}  // namespace meshlens
