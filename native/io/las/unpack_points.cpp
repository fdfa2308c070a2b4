// Formats 0 to 5 in LAZ: version 2 of the items, after Isenburg 2013.
#include "io/las/chunks.hpp"
#include "io/las/predictors.hpp"

namespace meshlens::io::laz {
namespace {

/// The fields that start each point.
struct OldFields {
  uint32_t x, y, z;
  uint16_t intensity;
  /// From the lowest bit: three for the return's number, three for the count of returns, and the direction.
  uint8_t returns;
  uint8_t classification, angle, userData;
  uint16_t source;
};
static_assert(sizeof(OldFields) == 20);

/// By the count of returns, and then the return's number.
constexpr uint8_t kOldReturnKinds[8][8] = {
    {15, 14, 13, 12, 11, 10, 9, 8},  {14, 0, 1, 3, 6, 10, 10, 9},    {13, 1, 2, 4, 7, 11, 11, 10},
    {12, 3, 4, 5, 8, 12, 12, 11},    {11, 6, 7, 8, 9, 13, 13, 12},   {10, 10, 11, 12, 13, 14, 14, 13},
    {9, 10, 11, 12, 13, 14, 15, 14}, {8, 9, 10, 11, 12, 13, 14, 15},
};

/// Waveforms are not kept, but their bits lie between those of the points.
class WaveformSkipper {
 public:
  void skip(Decoder& decoder) {
    decoder.read(descriptors_);
    offsetKind_ = decoder.read(offsetKinds_[offsetKind_]);
    if (offsetKind_ == 2) offsets_.read(decoder, 0);
    for (int half = 0; offsetKind_ == 3 && half < 2; ++half) decoder.readBits(32);
    sizes_.read(decoder, 0);
    places_.read(decoder, 0);
    for (unsigned axis = 0; axis < 3; ++axis) directions_.read(decoder, 0, axis);
  }

 private:
  Symbols descriptors_;
  SymbolsByContext<4, 4> offsetKinds_;
  unsigned offsetKind_ = 0;
  Integers<32> offsets_, sizes_, places_;
  Integers<32, 3> directions_;
};

class PointUnpacker final : public Unpacker {
 public:
  PointUnpacker(const LasHeader& header, std::span<const uint8_t> chunk)
      : format_(header.format()),
        decoder_(chunk.subspan(header.pointSize)),
        point_(chunk.begin(), chunk.begin() + header.pointSize),
        fields_(load<OldFields>(chunk.data())),
        times_(load<uint64_t>(&chunk[format_.time]), true),
        extraBytes_(header.pointSize - format_.size) {}

  bool unpack(uint8_t* points, size_t count) override {
    for (; count > 0; --count, points += point_.size()) {
      readFields();
      std::memcpy(point_.data(), &fields_, sizeof fields_);
      if (format_.time) {
        const uint64_t time = times_.read(decoder_);
        std::memcpy(&point_[format_.time], &time, sizeof time);
      }
      if (format_.color) colors_.read(decoder_, &point_[format_.color]);
      if (format_.waveform) waveforms_.skip(decoder_);
      for (size_t k = 0; k < extraBytes_.size(); ++k)
        point_[format_.size + k] += decoder_.read(extraBytes_[k]);
      std::ranges::copy(point_, points);
    }
    return !decoder_.ranOut();
  }

  bool isSpent() const override { return decoder_.usedAll(); }

 private:
  enum Change { ofSource = 1, ofUserData = 2, ofAngle = 4, ofClass = 8, ofIntensity = 16, ofReturns = 32 };

  void readFields() {
    OldFields& point = fields_;
    const unsigned changes = decoder_.read(changes_);
    if (changes & ofReturns) point.returns = decoder_.read(returns_[point.returns]);
    const unsigned number = point.returns & 7, returns = point.returns >> 3 & 7;
    const unsigned kind = kOldReturnKinds[returns][number];
    uint16_t& intensity = lastIntensities_[kind];
    if (changes & ofIntensity) intensity = intensities_.read(decoder_, intensity, min(kind, 3u));
    point.intensity = intensity;
    if (changes & ofClass) point.classification = decoder_.read(classes_[point.classification]);
    if (changes & ofAngle) point.angle += decoder_.read(angles_[point.returns >> 6 & 1]);
    if (changes & ofUserData) point.userData = decoder_.read(userData_[point.userData]);
    if (changes & ofSource) point.source = sources_.read(decoder_, point.source);
    coordinates_.readPlace(decoder_, kind, returns == 1, point.x, point.y);
    point.z = coordinates_.readHeight(decoder_, number, returns);
  }

  const LasPointFormat format_;
  Decoder decoder_;
  std::vector<uint8_t> point_;
  OldFields fields_;
  std::array<uint16_t, 16> lastIntensities_{};

  Symbols changes_{64};
  SymbolsByContext<256> returns_, classes_, userData_;
  SymbolsByContext<2> angles_;
  Integers<16, 4> intensities_;
  Integers<16> sources_;
  Coordinates coordinates_{0};
  Times times_;
  Colors colors_;
  WaveformSkipper waveforms_;
  std::vector<Symbols> extraBytes_;
};

}  // namespace

std::unique_ptr<Unpacker> unpackerOfPoints(const LasHeader& header, std::span<const uint8_t> chunk) {
  return std::make_unique<PointUnpacker>(header, chunk);
}

}  // namespace meshlens::io::laz
