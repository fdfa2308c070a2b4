#pragma once

#include "mesh/winding/lattice.hpp"

namespace meshlens::ML_BACKEND {

/// Up to kCells neighbours in a row, which one thread handles together.
struct Packet {
  static constexpr int kCells = 8;
  /// Of the first cell, among the chunk's values.
  size_t offset;
  Index firstCell;
  /// 0 for the packets that pad a tile.
  int cells;
  float x, y;
};

/// Numbers a chunk's packets across a *tile* of 32 rows first, so that a warp's threads are close in space. A
/// tile spans four layers, which are the rows at one x, if the chunk has as many.
class Packets {
 public:
  Packets(const Lattice& lattice, Chunk rows)
      : lattice(lattice),
        firstX_(rows.first / lattice.y.size()),
        firstY_(rows.first % lattice.y.size()),
        rowCount_(rows.count),
        depth_(rows.count >= uint64_t{4} * lattice.y.size() ? 4 : 1),
        layerRows_(depth_ > 1 ? lattice.y.size() : rowCount_),
        tilesAcross_(divideUp(layerRows_, kTileRows / depth_)),
        perRow_(divideUp(lattice.z.size(), Packet::kCells)) {}

  const Lattice lattice;

  size_t size() const {
    return divideUp(divideUp(rowCount_, layerRows_), depth_) * tilesAcross_ * perRow_ * kTileRows;
  }

  ML_DEVICE Packet operator[](size_t index) const {
    const Index stripe = index / kTileRows, tile = stripe / perRow_, inTile = index % kTileRows;
    const Index inLayer = tile % tilesAcross_ * (kTileRows / depth_) + inTile / depth_;
    const Index row = (tile / tilesAcross_ * depth_ + inTile % depth_) * layerRows_ + inLayer;
    if (inLayer >= layerRows_ || row >= rowCount_) return {};
    const Index cell = stripe % perRow_ * Packet::kCells, ny = lattice.y.size(), nz = lattice.z.size();
    return {size_t{row} * nz + cell, cell, static_cast<int>(min<Index>(Packet::kCells, nz - cell)),
            lattice.x.at[firstX_ + (firstY_ + row) / ny], lattice.y.at[(firstY_ + row) % ny]};
  }

 private:
  static constexpr Index kTileRows = 32;
  Index firstX_, firstY_, rowCount_, depth_, layerRows_, tilesAcross_, perRow_;
};

}  // namespace meshlens::ML_BACKEND
