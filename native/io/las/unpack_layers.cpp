// Formats 6 to 10 in LAZ: versions 3 and 4 of the items. Each field has a stream of its own, called a layer,
// which is empty where the field never changes. Each of a scanner's four channels has its own models.
#include "io/las/chunks.hpp"
#include "io/las/predictors.hpp"

namespace meshlens::io::laz {
namespace {

/// The fields that start each point.
struct [[gnu::packed]] NewFields {
  uint32_t x, y, z;
  uint16_t intensity;
  /// The return's number in the low half, and the count of returns in the high.
  uint8_t returns;
  /// Bits 4 and 5 are the channel.
  uint8_t flags;
  uint8_t classification, userData;
  uint16_t angle, source;
  uint64_t time;
};
static_assert(sizeof(NewFields) == 30);

/// In the chunk's order. Those of colour, infrared, waveforms and each extra byte follow.
enum Layer {
  ofPlace,
  ofHeight,
  ofClass,
  ofFlags,
  ofIntensity,
  ofAngle,
  ofUserData,
  ofSource,
  ofTime,
  kFieldLayers
};

/// By the count of returns, and then the return's number.
constexpr std::string_view kNewReturnKinds[16] = {
    "0123453445555555", "1013333333333333", "2124444444433333", "3345444444444444",
    "4344544444444444", "5344454444444444", "3344445444444444", "4344444544444444",
    "4344444454444444", "5344444445444444", "5344444444544444", "5334444444455444",
    "5334444444455544", "5334444444445554", "5334444444444555", "5334444444444455",
};

/// The last point of one channel, and the models of its fields.
class Channel {
 public:
  enum Change {
    inNumber = 3,
    inReturns = 4,
    inAngle = 8,
    inTime = 16,
    inSource = 32,
    inChannel = 64,
  };

  explicit Channel(const NewFields& first) : point(first), coordinates_(first.z), times_(first.time, false) {
    lastIntensities_.fill(uint16_t{first.intensity});
  }

  unsigned readChanges(Decoder& decoder) {
    const unsigned number = point.returns & 15, returns = point.returns >> 4;
    return decoder.read(changes_[(number == 1) + 2 * (number >= returns) + 4 * timeChanged_]);
  }
  unsigned readChannelStep(Decoder& decoder) { return 1 + decoder.read(channelSteps_); }

  void read(Decoder* layers, unsigned changes) {
    timeChanged_ = changes & inTime;
    readReturns(layers[ofPlace], changes);
    const unsigned number = point.returns & 15, returns = point.returns >> 4;
    const unsigned firstAndLast = 2 * (number == 1) + (number >= returns);
    const unsigned kind = 2 * (kNewReturnKinds[returns][number] - '0') + timeChanged_;
    uint32_t x = point.x, y = point.y;
    coordinates_.readPlace(layers[ofPlace], kind, returns == 1, x, y);
    point.x = x;
    point.y = y;

    const auto has = [&](Layer layer) { return !layers[layer].isEmpty(); };
    if (has(ofHeight)) point.z = coordinates_.readHeight(layers[ofHeight], number, returns);
    if (has(ofClass))
      point.classification =
          layers[ofClass].read(classes_[2 * (point.classification & 31) + (firstAndLast == 3)]);
    if (has(ofFlags)) {
      // They are coded without the channel's two bits.
      const unsigned flags = layers[ofFlags].read(flags_[(point.flags >> 6) << 4 | (point.flags & 15)]);
      point.flags = (flags >> 4) << 6 | (point.flags & 0x30) | (flags & 15);
    }
    if (has(ofIntensity)) {
      uint16_t& last = lastIntensities_[2 * firstAndLast + timeChanged_];
      point.intensity = last = intensities_.read(layers[ofIntensity], last, firstAndLast);
    }
    if (has(ofAngle) && changes & inAngle)
      point.angle = angles_.read(layers[ofAngle], point.angle, timeChanged_);
    if (has(ofUserData)) point.userData = layers[ofUserData].read(userData_[point.userData / 4]);
    if (has(ofSource) && changes & inSource) point.source = sources_.read(layers[ofSource], point.source);
    if (has(ofTime) && timeChanged_) point.time = times_.read(layers[ofTime]);
  }

  NewFields point;

 private:
  void readReturns(Decoder& decoder, unsigned changes) {
    unsigned number = point.returns & 15, returns = point.returns >> 4;
    if (changes & inReturns) returns = decoder.read(returns_[returns]);
    // The number stays, goes up or down by one, or is given.
    if (const unsigned step = changes & inNumber; step < 3) {
      number += step == 2 ? 15 : step;
    } else {
      number = timeChanged_ ? decoder.read(numbers_[number]) : number + 2 + decoder.read(numberSteps_);
    }
    point.returns = returns << 4 | (number & 15);
  }

  bool timeChanged_ = false;
  std::array<uint16_t, 8> lastIntensities_;
  SymbolsByContext<8, 128> changes_;
  Symbols channelSteps_{3}, numberSteps_{13};
  SymbolsByContext<16, 16> returns_, numbers_;
  SymbolsByContext<64> classes_, userData_;
  SymbolsByContext<64, 64> flags_;
  Integers<16, 4> intensities_;
  Integers<16, 2> angles_;
  Integers<16> sources_;
  Coordinates coordinates_;
  Times times_;
};

/// What follows those fields in a point, with its models.
struct Tail {
  /// A whole point, so that the format's offsets apply. Empty until it is first used.
  std::vector<uint8_t> last;
  Colors colors;
  Symbols infraredChanges{4};
  SymbolsByContext<2> infrared;
  std::vector<Symbols> extraBytes;
};

class LayerUnpacker final : public Unpacker {
 public:
  LayerUnpacker(const LasHeader& header, const uint8_t* first, std::vector<Decoder> layers, unsigned version)
      : format_(header.format()),
        pointSize_(header.pointSize),
        version_(version),
        layers_(std::move(layers)) {
    const auto fields = load<NewFields>(first);
    channel_ = tail_ = fields.flags >> 4 & 3;
    channels_[channel_] = std::make_unique<Channel>(fields);
    tails_[tail_].last.assign(first, first + pointSize_);
    for (Tail& tail : tails_) tail.extraBytes.resize(pointSize_ - format_.size);
  }

  bool unpack(uint8_t* points, size_t count) override {
    for (; count > 0; --count, points += pointSize_) {
      const unsigned changes = channels_[channel_]->readChanges(layers_[ofPlace]);
      if (changes & Channel::inChannel) switchChannel();
      Channel& channel = *channels_[channel_];
      channel.read(layers_.data(), changes);
      // Version 3 has a slip that files depend on: it uses the first tail except where the channel changes.
      std::ranges::copy(readTail(version_ == 4 || changes & Channel::inChannel ? channel_ : 0), points);
      std::memcpy(points, &channel.point, sizeof(NewFields));
    }
    return !layers_[ofPlace].ranOut();
  }

  bool isSpent() const override {
    return std::ranges::all_of(layers_,
                               [](const Decoder& layer) { return layer.isEmpty() || layer.usedAll(); });
  }

 private:
  void switchChannel() {
    Channel& before = *channels_[channel_];
    channel_ = (channel_ + before.readChannelStep(layers_[ofPlace])) % 4;
    if (!channels_[channel_]) channels_[channel_] = std::make_unique<Channel>(before.point);
    uint8_t& flags = channels_[channel_]->point.flags;
    flags = (flags & ~0x30) | channel_ << 4;
  }

  const std::vector<uint8_t>& readTail(unsigned index) {
    Tail& tail = tails_[index];
    const bool isNew = tail.last.empty();
    if (isNew) tail.last = tails_[tail_].last;
    // Its other slip: on a return to a tail, it takes that one's models but the last one's values.
    std::vector<uint8_t>& point = tails_[version_ == 4 || isNew ? index : tail_].last;
    tail_ = index;

    Decoder* layer = layers_.data() + kFieldLayers;
    if (format_.color) {
      if (!layer->isEmpty()) tail.colors.read(*layer, &point[format_.color]);
      ++layer;
    }
    if (format_.infrared) {
      const unsigned changes = layer->isEmpty() ? 0 : layer->read(tail.infraredChanges);
      for (const unsigned half : {0, 1}) {
        if (changes >> half & 1) point[format_.infrared + half] += layer->read(tail.infrared[half]);
      }
      ++layer;
    }
    for (size_t k = 0; k < tail.extraBytes.size(); ++k) {
      if (!layer[k].isEmpty()) point[format_.size + k] += layer[k].read(tail.extraBytes[k]);
    }
    return point;
  }

  const LasPointFormat format_;
  const size_t pointSize_;
  const unsigned version_;
  /// Without the waveforms' layer.
  std::vector<Decoder> layers_;
  std::array<std::unique_ptr<Channel>, 4> channels_;
  std::array<Tail, 4> tails_;
  unsigned channel_, tail_;
};

}  // namespace

std::unique_ptr<Unpacker> unpackerOfLayers(const LasHeader& header, std::span<const uint8_t> chunk,
                                           uint64_t count, unsigned version) {
  const LasPointFormat& format = header.format();
  const size_t waveformLayer = kFieldLayers + (format.color != 0) + (format.infrared != 0);
  const size_t layerCount = waveformLayer + (format.waveform != 0) + header.pointSize - format.size;
  // After the first point come the count of points, each layer's size, and the layers.
  const uint8_t* words = chunk.data() + header.pointSize;
  size_t at = header.pointSize + 4 * (1 + layerCount);
  if (at > chunk.size() || load<uint32_t>(words) != count) return nullptr;
  std::vector<Decoder> layers;
  for (size_t layer = 0; layer < layerCount; ++layer) {
    const size_t size = load<uint32_t>(words + 4 * (1 + layer));
    if (size > chunk.size() - at) return nullptr;
    if (!format.waveform || layer != waveformLayer) layers.emplace_back(chunk.subspan(at, size));
    at += size;
  }
  return std::make_unique<LayerUnpacker>(header, chunk.data(), std::move(layers), version);
}

}  // namespace meshlens::io::laz
