#include <deque>
#include <mutex>
#include <utility>

#include "io/cloud.hpp"
#include "io/las/chunks.hpp"
#include "io/las/las_fields.hpp"
#include "io/readers.hpp"

namespace meshlens::io {
namespace {

/// One field's values. A file leaves most fields at zero throughout, so memory is taken for one only when
/// another value comes.
class LasColumn {
 public:
  LasColumn(const LasField& field, size_t count)
      : field_(field),
        count_(count),
        isWide_(field.isExtra ? field.type != PlyType::float32 && (sizeOf(field.type) > 2 || !field.isPlain())
                              : field.type == PlyType::float64) {}

  void add(const uint8_t* points, size_t stride, size_t first, size_t count) {
    const uint8_t* bytes = points + field_.at;
    if (field_.bits < 8) {
      const unsigned shift = field_.firstBit, mask = (1 << field_.bits) - 1;
      return store(narrow_, first, count, [=](size_t i) { return bytes[i * stride] >> shift & mask; });
    }
    visit(field_.type, [&]<class T>(T) {
      const auto stored = [=](size_t i) { return load<T>(bytes + i * stride); };
      if (field_.isPlain() && !isWide_) return store(narrow_, first, count, stored);
      const auto scaled = [=, scale = field_.scale, offset = field_.offset,
                           none = field_.none.value_or(NAN)](size_t i) {
        const double value = stored(i);
        return value == none ? NAN : value * scale + offset;
      };
      isWide_ ? store(wide_, first, count, scaled) : store(narrow_, first, count, scaled);
    });
  }

  void addTo(const Job& job, Mesh& mesh) {
    if (narrow_.empty() && wide_.empty()) return;
    parallelTasks(job, zeros_.size(), [&](size_t index) {
      const auto [first, count] = zeros_[index];
      isWide_ ? void(std::fill_n(&wide_[first], count, 0)) : void(std::fill_n(&narrow_[first], count, 0));
    });
    const ScalarType stored = field_.isPlain() && field_.type <= PlyType::float64
                                  ? static_cast<ScalarType>(field_.type)
                              : isWide_ ? ScalarType::float64
                                        : ScalarType::float32;
    if (isWide_) return addScalar(job, mesh, field_.name, std::exchange(wide_, {}), stored);
    mesh.attributes.push_back(
        {freeName(mesh, field_.name, Domain::vertex), Domain::vertex, 1, narrow_, stored, {}});
  }

 private:
  template <class T, class ValueAt>
  void store(Array<T>& values, size_t first, size_t count, const ValueAt& valueAt) {
    size_t zeros = 0;
    while (!field_.isExtra && zeros < count && valueAt(zeros) == 0) ++zeros;
    {
      const std::lock_guard lock(mutex_);
      if (zeros == count) return zeros_.push_back({first, count});
      if (values.empty()) values = Array<T>(count_);
    }
    T* target = &values[first];
    for (size_t i = 0; i < count; ++i) target[i] = static_cast<T>(valueAt(i));
  }

  const LasField field_;
  const size_t count_;
  /// Floats may not hold its values.
  const bool isWide_;
  std::mutex mutex_;
  Array<float> narrow_;
  Array<double> wide_;
  /// The first and the count of each run of points that has not been written.
  std::vector<std::pair<size_t, size_t>> zeros_;
};

class LasCloud {
 public:
  LasCloud(Job& job, const LasHeader& header)
      : job_(job),
        header_(header),
        positions_(header.count),
        colors_(header.format().color ? 4 * header.count : 0) {
    for (const LasField& field : fieldsOfLas(job, header)) columns_.emplace_back(field, header.count);
  }

  void add(const uint8_t* points, size_t first, size_t count) {
    const size_t stride = header_.pointSize;
    const Vec3d scale = header_.scale, offset = header_.offset;
    for (size_t i = 0; i < count; ++i) {
      const auto [x, y, z] = load<std::array<int32_t, 3>>(points + i * stride);
      positions_[first + i] = {x * scale.x + offset.x, y * scale.y + offset.y, z * scale.z + offset.z};
    }
    if (!colors_.empty()) addColors(points + header_.format().color, first, count);
    for (LasColumn& column : columns_) column.add(points, stride, first, count);
  }

  Mesh finish() {
    Mesh mesh;
    mesh.positions.wide = positions_;
    mesh.unit = unitOfLas(job_, header_);
    if (colorBits_ != 0) mesh.attributes.push_back(scaledColors());
    for (LasColumn& column : columns_) column.addTo(job_, mesh);
    return mesh;
  }

 private:
  void addColors(const uint8_t* bytes, size_t first, size_t count) {
    unsigned bits = 0;
    float* color = &colors_[4 * first];
    for (size_t i = 0; i < count; ++i, color += 4) {
      const auto channels = load<std::array<uint16_t, 3>>(bytes + i * header_.pointSize);
      std::ranges::copy(channels, color);
      bits |= channels[0] | channels[1] | channels[2];
    }
    colorBits_ |= bits;
  }

  /// Colours have 16 bits, but most files put a byte in the upper half of those, or wrongly in the lower.
  Attribute scaledColors() const {
    const float white = colorBits_ <= 0xff ? 0xff : (colorBits_ & 0xff) == 0 ? 0xff00 : 0xffff;
    parallelBlocks(job_, header_.count, kLightBlock, [&](size_t begin, size_t end) {
      for (float *color = &colors_[4 * begin], *last = colors_.data() + 4 * end; color < last; color += 4) {
        color[3] = white;
        for (int k = 0; k < 4; ++k) color[k] /= white;
      }
    });
    return {"color", Domain::vertex, 4, colors_, white == 0xffff ? ScalarType::uint16 : ScalarType::uint8,
            {}};
  }

  Job& job_;
  const LasHeader& header_;
  Array<Vec3d> positions_;
  Array<float> colors_;
  /// Each bit that is set in some channel of some colour.
  std::atomic<unsigned> colorBits_ = 0;
  std::deque<LasColumn> columns_;
};

void checkPlainPoints(Job& job, const LasHeader& header) {
  const uint64_t held = (header.end - header.start) / header.pointSize;
  if (held < header.count) refuseAsCutShort(held, header.count, "points", bytePlace(header.end));
  if (held > header.count) {
    job.warn("Ignored " + formatBytes(header.end - header.start - header.count * header.pointSize) +
             " after the " + counted(header.count, "point") + " that the header counts.");
  }
}

void readPlainPoints(const Job& job, const Source& source, const LasHeader& header,
                     const LasConsumer& consume) {
  const uint64_t perBlock = divideUp(source.blockSize, header.pointSize);
  readInParallel(job, divideUp(header.count, perBlock), [&](size_t block) {
    const uint64_t first = block * perBlock, count = min(perBlock, header.count - first);
    consume(source.read(header.start + first * header.pointSize, count * header.pointSize).data(), first,
            count);
  });
}

}  // namespace

Reading readLas(Job& job, const Source& source) {
  const LasHeader header = readLasHeader(job, source);
  if (header.count == 0) {
    // The count is written last. An empty LAZ file still has its table.
    const bool hasMore = header.end - header.start >= header.pointSize + (header.compressed ? 16 : 0);
    refuse(hasMore ? "its header counts no points, though some follow. Is it still being written?"
                   : "is empty: it holds no points");
  }
  std::optional<laz::Chunks> chunks;
  header.compressed ? void(chunks.emplace(job, source, header)) : checkPlainPoints(job, header);
  if (header.lacksLastRecords)
    job.warn("The records after the points are cut short or damaged, and were left out.");

  LasCloud cloud(job, header);
  const auto add = [&](const uint8_t* points, uint64_t first, size_t count) {
    cloud.add(points, first, count);
  };
  chunks ? chunks->unpack(add) : readPlainPoints(job, source, header, add);
  return {cloud.finish(), {}, {}, {}};
}

}  // namespace meshlens::io
