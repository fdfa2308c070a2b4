#include <map>

#include "io/assembly.hpp"
#include "io/msh/msh.hpp"

namespace meshlens::io {
namespace {

enum class MshVersion { two, four, fourOne };

struct MshFormat {
  MshVersion version;
  /// Of a size_t on the machine that wrote the file.
  uint64_t sizeBytes;
};

/// Reads the line that follows $MeshFormat.
MshFormat readMshFormat(Cursor& cursor) {
  const std::string_view word = cursor.next().word();
  const bool isFour = word == "4" || word == "4.0";
  if (!isFour && word != "4.1" && word != "2" && !word.starts_with("2."))
    cursor.fail("version " + io::quoted(word) + " of the MSH format is not read. Save it as 4.1 or 2.2");
  cursor.binary = cursor.integer() != 0;
  const MshFormat format{isFour          ? MshVersion::four
                         : word == "4.1" ? MshVersion::fourOne
                                         : MshVersion::two,
                         cursor.count()};
  if (cursor.binary && format.sizeBytes != 8 &&
      (format.sizeBytes != 4 || format.version != MshVersion::fourOne))
    cursor.fail("numbers of " + counted(format.sizeBytes, "byte") + " are not read");
  return format;
}

class MshReader {
 public:
  /// A node or an element takes more than 8 bytes, so there is room for wide gaps between tags.
  MshReader(Job& job, Cursor& cursor)
      : job_(job), in_(cursor), nodeTags_(cursor.remaining() / 4), elementTags_(cursor.remaining() / 4) {}

  CellMesh read() {
    while (in_.hasWord()) {
      if (*in_.at != '$') in_.failExpecting("a section, such as $Nodes");
      job_.progress("Reading",
                    static_cast<double>(in_.text.offsetOf(in_.at)) / in_.text.offsetOf(in_.text.end()));
      const std::string_view name = in_.word();
      in_.section = io::quoted(name);
      std::string end = "$end" + std::string(name.substr(1));
      std::ranges::transform(end, end.begin(), toLower);
      if (!readSection(name)) skipTo(end);
      if (!in_.accept(end))
        in_.next().failExpecting("the end of " + in_.section + ", after as much as it declares");
    }
    if (points_.empty()) refuse("holds no nodes. A file of fields alone needs the mesh saved with it");
    if (types_.empty()) job_.warn(kEndsAfterPoints);
    if (inSeveralGroups_)
      job_.warn("Elements that are in several physical groups are shown in the first of them.");

    CellMesh cells{&gmshShapes(), {{}, Array<Vec3d>::adopt(std::move(points_))}};
    cells.types = Array<uint8_t>::adopt(std::move(types_));
    cells.starts = Array<Index>::adopt(std::move(starts_));
    cells.nodes = Array<Index>::adopt(std::move(nodes_));
    cells.cellParts = Array<Index>::adopt(std::move(cellParts_));
    cells.parts.resize(parts_.size());
    for (const auto& [group, part] : parts_) {
      const std::string& name = groupNames_[group];
      cells.parts[part] =
          name.empty() ? (group.first == 3 ? "Volume " : "Surface ") + std::to_string(group.second) : name;
    }
    cells.unread = unread_;
    views_.addTo(job_, in_, cells, nodeTags_, elementTags_);
    return cells;
  }

 private:
  /// A dimension and a tag, which together name an entity or a physical group.
  using Tagged = std::pair<int64_t, int64_t>;

  /// False if some of the section is left to skip.
  bool readSection(std::string_view name) {
    const bool isTwo = format_.version == MshVersion::two;
    if (isKeyword(name, "$meshformat")) {
      readFormat();
    } else if (isKeyword(name, "$physicalnames")) {
      for (Index left = in_.size("physical names"); left > 0; --left) {
        const Tagged group{in_.next().integer(), in_.integer()};
        groupNames_[group] = readQuotedName(in_);
      }
    } else if (!isTwo && (isKeyword(name, "$entities") || isKeyword(name, "$partitionedentities"))) {
      readEntities(!isKeyword(name, "$entities"));
    } else if (isKeyword(name, "$nodes") || isKeyword(name, "$parametricnodes")) {
      isTwo ? readNodeList(!isKeyword(name, "$nodes")) : readNodeBlocks();
    } else if (isKeyword(name, "$elements")) {
      earlierCells_ = types_.size();
      isTwo ? readElementList() : readElementBlocks();
    } else {
      if (isKeyword(name, "$nodedata") || isKeyword(name, "$elementdata"))
        views_.note(in_, !isKeyword(name, "$nodedata"));
      if (isKeyword(name, "$elementnodedata") && in_.size("tags") > 0) {
        const std::string view = readQuotedName(in_.next());
        if (unread_.empty() || unread_.back() != view) unread_.push_back(view);
      }
      return false;
    }
    return true;
  }

  void skipTo(std::string_view end) {
    for (;; ++in_.at) {
      const void* dollar = std::memchr(in_.at, '$', in_.remaining());
      if (!dollar) in_.refuseCut();
      in_.at = static_cast<const char*>(dollar);
      if (startsWithKeyword({in_.at, in_.text.end()}, end)) return;
    }
  }

  void readFormat() {
    format_ = readMshFormat(in_);
    if (!in_.binary) return;
    in_.startData();
    in_.bigEndian = false;
    const uint32_t one = in_.raw<uint32_t>();
    if (one != 1 && one != 1 << 24) in_.fail("the file is binary, but lacks the mark of its byte order");
    in_.bigEndian = one != 1;
  }

  int64_t tag() { return in_.whole<int32_t>(); }
  uint64_t size() { return format_.sizeBytes == 4 ? in_.whole<uint32_t>() : in_.whole<int64_t>(); }
  /// Of a node or an element.
  uint64_t itemTag() { return format_.version == MshVersion::fourOne ? size() : in_.whole<uint32_t>(); }
  void skipTags(uint64_t count) {
    while (count-- > 0) tag();
  }
  void skipNumbers(int64_t count) {
    while (count-- > 0) in_.number();
  }

  Index partOf(int64_t dimension, int64_t group) {
    if (group == 0 || dimension < 2) return kNone;
    // A negative tag asks for the entity reversed.
    return parts_.try_emplace({dimension, std::abs(group)}, parts_.size()).first->second;
  }

  void readEntities(bool partitioned) {
    in_.startData();
    if (partitioned) {
      size();
      for (uint64_t ghosts = size(); ghosts > 0; --ghosts) skipTags(2);
    }
    const uint64_t counts[] = {size(), size(), size(), size()};
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (uint64_t left = counts[dimension]; left > 0; --left) {
        const int64_t entity = tag();
        // Where partitions meet inside a volume, the surface between them has that volume's groups.
        bool hasOwnGroups = true;
        if (partitioned) {
          hasOwnGroups = tag() == dimension;
          tag(), skipTags(size());
        }
        skipNumbers(dimension == 0 && format_.version == MshVersion::fourOne ? 3 : 6);
        if (const uint64_t groups = size(); groups > 0) {
          const int64_t first = tag();
          if (hasOwnGroups) entityParts_[{dimension, entity}] = partOf(dimension, first);
          inSeveralGroups_ |= groups > 1 && dimension >= 2;
          skipTags(groups - 1);
        }
        if (dimension > 0) skipTags(size());
      }
    }
  }

  void readNode(uint64_t nodeTag) {
    Vec3d point;
    for (int axis = 0; axis < 3; ++axis) {
      if (!isCoordinate(point[axis] = in_.number())) in_.fail(badCoordinate(point[axis]));
    }
    if (points_.size() % kLightBlock == 0) job_.throwIfCancelled();
    // A file to which views were appended has its mesh before each.
    if (const Index known = nodeTags_.find(nodeTag); known != kNone) {
      if (points_[known] != point)
        in_.fail("node " + std::to_string(nodeTag) + " is listed twice, at different places");
      return;
    }
    checkCount(points_.size() + 1, "nodes");
    nodeTags_.set(nodeTag, points_.size());
    points_.push_back(point);
  }

  void readNodeList(bool parametric) {
    const Index count = in_.size("nodes");
    in_.startData();
    for (Index k = 0; k < count; ++k) {
      readNode(itemTag());
      if (!parametric) continue;
      const int64_t dimension = tag();
      tag(), skipNumbers(dimension < 3 ? dimension : 0);
    }
  }

  /// Reads a section's header, and returns its number of blocks.
  uint64_t blockCount() {
    in_.startData();
    const uint64_t blocks = size();
    for (int left = format_.version == MshVersion::fourOne ? 3 : 1; left > 0; --left) size();
    return blocks;
  }

  Tagged blockEntity() {
    const int64_t first = tag(), second = tag();
    return format_.version == MshVersion::fourOne ? Tagged{first, second} : Tagged{second, first};
  }

  void readNodeBlocks() {
    const bool tagsFirst = format_.version == MshVersion::fourOne;
    for (uint64_t blocks = blockCount(); blocks > 0; --blocks) {
      const int64_t dimension = blockEntity().first, parameters = tag() ? dimension : 0;
      const uint64_t count = size();
      std::vector<uint64_t> tags;
      while (tagsFirst && tags.size() < count) tags.push_back(itemTag());
      for (uint64_t k = 0; k < count; ++k) {
        readNode(tagsFirst ? tags[k] : itemTag());
        skipNumbers(parameters);
      }
    }
  }

  const CellShape& shapeOf(int64_t type) const {
    if (type < 0 || type > UINT8_MAX || gmshShapes()[type].nodes == 0)
      in_.fail("elements of type " + std::to_string(type) + " are not read");
    return gmshShapes()[type];
  }

  void readElement(uint64_t elementTag, int64_t type, Index part) {
    if (types_.size() % kLightBlock == 0) job_.throwIfCancelled();
    for (Index left = shapeOf(type).nodes; left > 0; --left) {
      const uint64_t nodeTag = itemTag();
      nodes_.push_back(nodeTags_.find(nodeTag));
      if (nodes_.back() == kNone)
        in_.fail("element " + std::to_string(elementTag) + " refers to node " +
                 std::to_string(static_cast<int64_t>(nodeTag)) + ", which is not listed");
    }
    if (earlierCells_ > 0 && elementTags_.find(elementTag) < earlierCells_)
      return nodes_.resize(starts_.back());
    // Version 2 lists an element once for each of its physical groups.
    const auto own = nodes_.begin() + starts_.back();
    if (!types_.empty() && types_.back() == type && cellParts_.back() != part &&
        std::is_permutation(own, nodes_.end(), nodes_.begin() + starts_.end()[-2])) {
      nodes_.resize(starts_.back());
      inSeveralGroups_ = true;
    } else {
      checkCount(nodes_.size(), "indices");
      types_.push_back(type), starts_.push_back(nodes_.size()), cellParts_.push_back(part);
    }
    elementTags_.set(elementTag, types_.size() - 1);
  }

  /// Text gives each element its type and its number of tags, and binary gives them to a run of elements.
  void readElementList() {
    const Index count = in_.size("elements");
    in_.startData();
    int64_t type = 0, leftInRun = 0, tagCount = 0;
    for (Index k = 0; k < count; ++k, --leftInRun) {
      while (in_.binary && leftInRun <= 0) type = tag(), leftInRun = tag(), tagCount = tag();
      const uint64_t elementTag = itemTag();
      if (!in_.binary) type = tag(), tagCount = tag();
      const int64_t group = tagCount > 0 ? tag() : 0;
      skipTags(max<int64_t>(tagCount, 1) - 1);
      const CellShape& shape = shapeOf(type);
      readElement(elementTag, type, partOf(shape.isVolume() ? 3 : shape.isSurface() ? 2 : 0, group));
      if (!in_.binary && !in_.atLineEnd())
        in_.failExpecting("the end of an element of type " + std::to_string(type));
    }
  }

  void readElementBlocks() {
    for (uint64_t blocks = blockCount(); blocks > 0; --blocks) {
      const Index part = [&] {
        const auto entity = entityParts_.find(blockEntity());
        return entity == entityParts_.end() ? kNone : entity->second;
      }();
      const int64_t type = tag();
      for (uint64_t left = size(); left > 0; --left) readElement(itemTag(), type, part);
    }
  }

  Job& job_;
  Cursor& in_;
  MshFormat format_{};
  TagIndex nodeTags_, elementTags_;
  std::vector<Vec3d> points_;
  std::vector<uint8_t> types_;
  std::vector<Index> starts_{0}, nodes_, cellParts_;
  /// Those of earlier $Elements sections.
  size_t earlierCells_ = 0;
  std::map<Tagged, std::string> groupNames_;
  /// By physical group, and by entity.
  std::map<Tagged, Index> parts_, entityParts_;
  bool inSeveralGroups_ = false;
  MshViews views_;
  std::vector<std::string> unread_;
};

}  // namespace

Reading readMsh(Job& job, const Source& source) {
  constexpr size_t kFormatSample = 64 << 10;
  const Text head(job, source, kFormatSample);
  Cursor header(job, head);
  if (*header.next().at == '(') refuse("is a mesh of Fluent's, not of Gmsh's. Export it as VTU or STL");
  if (header.accept("$nod"))
    refuse("is in version 1 of the MSH format, which is not read. Save it as 4.1 or 2.2");
  if (header.accept("$comments")) {
    while (!isKeyword(header.next().word(), "$endcomments")) header.endLine();
  }
  if (!header.accept("$meshformat"))
    header.next().failExpecting("$MeshFormat, with which a Gmsh file starts");
  readMshFormat(header);

  const Text text(job, source, UINT64_MAX, header.binary);
  Cursor cursor(job, text);
  return surfaceOf(job, MshReader(job, cursor).read());
}

}  // namespace meshlens::io
