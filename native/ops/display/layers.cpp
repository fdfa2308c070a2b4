// Layers for the webview: from a file's attributes, and packed into half floats.
#include "core/bits.hpp"
#include "mesh/layer.hpp"
#include "ops/display/layout.hpp"

namespace meshlens {
namespace {

constexpr uint16_t kMissingHalf = 0xfbff;
/// Packed values stay below 2 to this power, well clear of the mark for a missing one.
constexpr int kLargestExponent = 14;
constexpr size_t kPercentileSamples = 50'000;

/// To nearest, for values that fit. Scaling first lets the hardware shift subnormals into place.
uint16_t toHalf(float value) {
  const uint32_t magnitude = bitCast<uint32_t>(std::fabs(value) * 0x1p-112f);
  return static_cast<uint16_t>((value < 0 ? 0x8000 : 0) | (magnitude + 0x1000) >> 13);
}

template <class T>
Value pack(const Job& job, Value layer, const Array<T>& source, const Array<Index>* order, bool partial) {
  const size_t width = layer["width"].count();
  const auto inRange = [&](Index element) { return (element + size_t{1}) * width <= source.size(); };
  if (order && !std::ranges::all_of(*order, inRange))
    throw Error(ErrorKind::usage, "the layer is not of this mesh");
  const Array<T> values = !order ? source : tabulateOnHost<T>(job, order->size() * width, [&](size_t i) {
    return source[(*order)[i / width] * width + i % width];
  });

  double low = kInfinity, high = -kInfinity;
  std::vector<double> sample;
  const Array<T>& measured = partial ? source : values;
  const size_t stride = measured.size() / kPercentileSamples + 1;
  for (size_t i = 0, skipped = 0; i < measured.size(); ++i) {
    if (!std::isfinite(measured[i])) continue;
    low = min<double>(low, measured[i]), high = max<double>(high, measured[i]);
    if (skipped-- > 0) continue;
    job.throwIfCancelled();
    sample.push_back(measured[i]), skipped = stride - 1;
  }
  Value tiles = layer["tiles"];
  const Array<float> inTiles = tiles.isNull() ? Array<float>() : tiles["values"].array<float>();
  for (const double value : inTiles) {
    if (std::isfinite(value)) low = min(low, value), high = max(high, value);
  }
  if (low > high) low = high = 0;
  if (sample.empty()) sample = {low};
  const auto percentile = [&](double share) {
    const auto at = sample.begin() + std::lround(share * (sample.size() - 1));
    std::ranges::nth_element(sample, at);
    return *at;
  };

  // Values that lie close together far from zero, as heights do, would otherwise share their few digits.
  const double offset = width == 1 && high - low < min(std::fabs(low), std::fabs(high)) ? low : 0;
  const double largest = max(std::fabs(low - offset), std::fabs(high - offset));
  const double scale = largest > 0 ? std::ldexp(1, std::ilogb(largest) + 1 - kLargestExponent) : 1;
  const auto halves = [&](const auto& numbers) {
    return tabulateOnHost<uint16_t>(job, numbers.size(), [&](size_t i) {
      return std::isfinite(numbers[i]) ? toHalf((numbers[i] - offset) / scale) : kMissingHalf;
    });
  };
  layer.set("values", halves(values));
  if (!tiles.isNull()) {
    tiles.set("values", halves(inTiles));
    layer.set("tiles", tiles);
  }
  layer.set("offset", offset);
  layer.set("scale", scale);
  layer.set("range", Value::List{low, high});
  layer.set("typical", Value::List{percentile(0.02), percentile(0.98)});
  return layer;
}

const HostOperation attributeLayer("attributeLayer", [](Job& job, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const std::string name = params["name"].text();
  const uint64_t component = params["component"].count();
  const Attribute* attribute = mesh.attribute(name);
  if (!attribute || component >= static_cast<uint64_t>(attribute->width))
    throw Error(ErrorKind::usage, "has no property \"" + name + "\"");

  const auto componentOf = [&](size_t element, size_t k) -> double {
    const size_t at = element * attribute->width + k;
    return attribute->exact.empty() ? attribute->values[at] : attribute->exact[at];
  };
  const bool magnitude = params["magnitude"].flag();
  const auto valueOf = [&](size_t element) {
    if (!magnitude) return componentOf(element, component);
    double squares = 0;
    for (int k = 0; k < attribute->width; ++k) squares += componentOf(element, k) * componentOf(element, k);
    return std::sqrt(squares);
  };
  const bool onVertices = attribute->domain == Domain::vertex;
  const Array<double> values =
      tabulateOnHost<double>(job, onVertices ? mesh.vertexCount() : mesh.faceCount(), [&](size_t element) {
        if (attribute->domain != Domain::corner) return valueOf(element);
        const Index first = mesh.faceStart(element), end = mesh.faceStart(element + 1);
        double sum = 0;
        for (Index corner = first; corner < end; ++corner) sum += valueOf(corner);
        return sum / (end - first);
      });
  return record({{"layer", layer(name.c_str(), "scalar", onVertices ? "vertex" : "face", values)}});
});

}  // namespace

Value packLayer(const Job& job, const Value& layer, const Array<Index>* order, bool partial) {
  const Value values = layer["values"];
  return values.holdsArray<double>() ? pack(job, layer, values.array<double>(), order, partial)
                                     : pack(job, layer, values.array<float>(), order, partial);
}

}  // namespace meshlens
