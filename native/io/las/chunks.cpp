#include "io/las/chunks.hpp"

#include "exec/threads.hpp"
#include "io/faults.hpp"
#include "io/las/arithmetic.hpp"

namespace meshlens::io::laz {
namespace {

/// The groups of fields, as the LASzip record lists them.
enum Item : uint16_t {
  bytes10 = 0,
  point10 = 6,
  time10,
  color10,
  waveform10,
  point14,
  color14,
  colorAndInfrared14,
  waveform14,
  bytes14
};

constexpr size_t kFirstItem = 34, kItemSize = 6;
constexpr uint32_t kUnevenChunks = UINT32_MAX;
/// The models cannot make even equal points smaller than about a thousandth of a byte.
constexpr uint64_t kMostPointsInByte = 2048;

std::vector<Item> itemsOf(const LasHeader& header) {
  const LasPointFormat& format = header.format();
  const bool extended = header.isExtended();
  std::vector<Item> items{extended ? point14 : point10};
  if (format.time && !extended) items.push_back(time10);
  if (format.color) items.push_back(format.infrared ? colorAndInfrared14 : extended ? color14 : color10);
  if (format.waveform) items.push_back(extended ? waveform14 : waveform10);
  if (header.pointSize > format.size) items.push_back(extended ? bytes14 : bytes10);
  return items;
}

[[noreturn]] void refuseCompression() {
  refuse("has a kind of LAZ compression that Mesh Lens does not read. Unpack it with laszip first");
}

/// The version of the items' coding. Waveforms have only one.
unsigned versionOf(const LasHeader& header, const Array<uint8_t>& record) {
  const std::vector<Item> items = itemsOf(header);
  if (record.size() < kFirstItem + kItemSize * items.size() || load<uint16_t>(&record[32]) != items.size())
    refuseCompression();
  const unsigned version = load<uint16_t>(&record[kFirstItem + 4]);
  if (version == 1)
    refuse(
        "was compressed by LASzip 1, from before 2012, which Mesh Lens does not read. Pack it again with "
        "laszip");
  if (header.isExtended() ? version != 3 && version != 4 : version != 2) refuseCompression();
  for (size_t index = 0; index < items.size(); ++index) {
    const auto [item, size, own] = load<std::array<uint16_t, 3>>(&record[kFirstItem + kItemSize * index]);
    if (item != items[index] || (own != version && item != waveform10 && item != waveform14))
      refuseCompression();
  }
  return version;
}

[[noreturn]] void refuseChunk(const Chunk& chunk) {
  refuse(bytePlace(chunk.start) + ": points " + formatCount(chunk.first + 1) + " to " +
         formatCount(chunk.first + chunk.count) + " are damaged, and cannot be unpacked");
}

}  // namespace

Chunks::Chunks(const Job& job, const Source& source, const LasHeader& header)
    : job_(job), source_(source), header_(header) {
  const Array<uint8_t> record = header.record(LasRecord::laszip);
  if (record.empty()) refuse("has compressed points, but lacks the LASzip record that says how");
  version_ = versionOf(header, record);
  const auto [compressor, coder] = load<std::array<uint16_t, 2>>(record.data());
  const bool isOneChunk = compressor == 1 && !header.isExtended();
  if (coder != 0 || (!isOneChunk && compressor != (header.isExtended() ? 3 : 2))) refuseCompression();
  if (isOneChunk) {
    chunks_ = {{header.start, header.end - header.start, 0, header.count}};
  } else {
    readTable(load<uint32_t>(&record[12]));
  }
  for (const Chunk& chunk : chunks_) {
    if (chunk.size < header.pointSize || chunk.count > chunk.size * kMostPointsInByte) refuseChunk(chunk);
  }
}

void Chunks::readTable(uint32_t pointsEach) {
  const uint64_t size = source_.size(), first = header_.start + 8;
  const auto offsetAt = [&](uint64_t at) { return load<uint64_t>(source_.read(at, 8).data()); };
  uint64_t table = first <= size ? offsetAt(header_.start) : 0;
  // A writer that could not seek back puts the table's place at the end.
  if (table == UINT64_MAX) table = offsetAt(size - 8);
  if (table < first || table > size - 8) {
    refuse("ends before the table of its " + formatCount(header_.count) + " compressed points (" +
           bytePlace(size) + "). Is it truncated, or still being written?");
  }
  const auto refuseTable = [&] {
    refuse(bytePlace(table) + ": the table of compressed points is damaged or truncated");
  };
  const auto [version, count] = load<std::array<uint32_t, 2>>(source_.read(table, 8).data());
  // Empty chunks are rare, and every other one holds a whole point.
  if (version != 0 || count > (table - first) / header_.pointSize + 1) refuseTable();

  // An entry is two integers, of at most eight bytes each.
  const Array<uint8_t> bytes = source_.read(table + 8, min(size - table - 8, 16 * (count + uint64_t{1})));
  Decoder decoder({bytes.data(), bytes.size()});
  Integers<32, 2> entries;
  Chunk chunk{first, 0, 0, 0};
  for (uint32_t index = 0; index < count && chunk.first < header_.count; ++index) {
    chunk.count = pointsEach == kUnevenChunks ? entries.read(decoder, chunk.count, 0)
                                              : min<uint64_t>(pointsEach, header_.count - chunk.first);
    chunk.size = entries.read(decoder, chunk.size, 1);
    if (decoder.ranOut() || chunk.size > table - chunk.start) refuseTable();
    if (chunk.count > 0) chunks_.push_back(chunk);
    chunk.start += chunk.size;
    chunk.first += chunk.count;
  }
  // What is left must be too little for a point, or the header counts too few.
  if (chunk.first != header_.count || table - chunk.start > 2 * header_.pointSize + 64) {
    refuse("its header counts " + counted(header_.count, "point") + ", but the table at " + bytePlace(table) +
           " lists " + (chunk.first < header_.count ? "fewer" : "more"));
  }
}

void Chunks::unpack(const Chunk& chunk, const LasConsumer& consume) const {
  if (chunk.size > SIZE_MAX / 2)
    throw Error(ErrorKind::memory, "out of memory for " + formatBytes(chunk.size));
  const Array<uint8_t> bytes = source_.read(chunk.start, chunk.size);
  const std::span<const uint8_t> packed(bytes.data(), bytes.size());
  const auto unpacker = header_.isExtended() ? unpackerOfLayers(header_, packed, chunk.count, version_)
                                             : unpackerOfPoints(header_, packed);
  if (!unpacker) refuseChunk(chunk);
  consume(bytes.data(), chunk.first, 1);

  // Small, so that the points do not push the models out of the cache.
  const size_t batch = divideUp(source_.blockSize / 8, header_.pointSize);
  const Array<uint8_t> points(batch * header_.pointSize);
  for (uint64_t done = 1; done < chunk.count; done += batch) {
    job_.throwIfCancelled();
    const size_t count = min<uint64_t>(batch, chunk.count - done);
    if (!unpacker->unpack(points.data(), count)) refuseChunk(chunk);
    consume(points.data(), chunk.first + done, count);
  }
  if (chunk.count > 1 && !unpacker->isSpent()) refuseChunk(chunk);
}

void Chunks::unpack(const LasConsumer& consume) const {
  // A chunk takes many times as long as a block of other files, so progress is reported after fewer.
  const size_t wave = 16 * threadCount();
  for (size_t first = 0; first < chunks_.size(); first += wave) {
    job_.progress("Reading", static_cast<double>(first) / chunks_.size());
    parallelTasks(job_, min(wave, chunks_.size() - first),
                  [&](size_t index) { unpack(chunks_[first + index], consume); });
  }
}

}  // namespace meshlens::io::laz
