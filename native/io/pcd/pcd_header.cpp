#include "io/pcd/pcd_header.hpp"

#include "io/scanner.hpp"

namespace meshlens::io {
namespace {

/// The header's lines on the fields, with one entry for each.
struct PcdFields {
  std::vector<std::string_view> names, kinds;
  std::vector<uint64_t> sizes, widths;
};

template <class Read>
auto restOfLine(Scanner& scanner, Read read) {
  std::vector<std::invoke_result_t<Read, Scanner&>> values;
  while (!scanner.atLineEnd()) values.push_back(std::invoke(read, scanner));
  return values;
}

PlyType typeOfPcdField(std::string_view name, std::string_view kind, uint64_t size) {
  using enum PlyType;
  for (const PlyType type : {int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64}) {
    const char* own = visit(type, []<class T>(T) {
      return !std::is_integral_v<T> ? "f" : std::is_signed_v<T> ? "i" : "u";
    });
    if (sizeOf(type) == size && isKeyword(kind, own)) return type;
  }
  refuse("the header gives " + quoted(name) + " the type " + quoted(kind) + " of size " +
         std::to_string(size) + ", which PCD does not have");
}

/// Where the header says nothing else, a field is one float.
void declarePcdFields(PcdFields fields, PcdHeader& header) {
  const size_t count = fields.names.size();
  if (count == 0) refuse("the header has no FIELDS line");
  const auto complete = [&](auto& entries, const char* keyword, auto usual) {
    if (entries.empty()) entries.assign(count, usual);
    if (entries.size() == count) return;
    refuse("the header has " + counted(count, "field") + ", but " + counted(entries.size(), "value") +
           " after " + keyword);
  };
  complete(fields.sizes, "SIZE", uint64_t{4});
  complete(fields.kinds, "TYPE", "F");
  complete(fields.widths, "COUNT", uint64_t{1});

  std::vector<PlyProperty>& properties = header.layout.elements[0].properties;
  for (size_t field = 0; field < count; ++field) {
    const std::string name(fields.names[field]);
    const uint64_t width = fields.widths[field];
    if (width > kMaxDeclarations - properties.size())
      refuse("each point has more values than the limit of " + formatCount(kMaxDeclarations));
    const PlyType type = typeOfPcdField(name, fields.kinds[field], fields.sizes[field]);
    for (uint64_t k = 0; k < width; ++k)
      properties.push_back({width == 1 || name == "_" ? name : name + "_" + std::to_string(k), type, {}});
    if (width > 0) header.fieldWidths.push_back(width);
  }
  for (const char* axis : {"x", "y"}) {
    if (std::ranges::none_of(properties, [&](const PlyProperty& one) { return isKeyword(one.name, axis); }))
      refuse("has no fields named x and y, so it holds no positions. Its first is " +
             quoted(fields.names[0]));
  }
}

void readPcdEncoding(const Text& text, Scanner& scanner, PcdHeader& header) {
  const std::string_view encoding = scanner.word();
  header.compressed = isKeyword(encoding, "binary_compressed");
  const bool binary = header.compressed || isKeyword(encoding, "binary");
  if (!binary && !isKeyword(encoding, "ascii"))
    scanner.fail("expected ascii, binary or binary_compressed, but found " + quoted(encoding));
  header.layout.encoding = binary ? PlyHeader::Encoding::littleEndian : PlyHeader::Encoding::text;
  if (binary) scanner.nextLine();
  header.layout.size = text.offsetOf(scanner.at);
}

}  // namespace

PcdHeader readPcdHeader(Job& job, const Source& source) {
  const Text text(job, source, kMaxHeaderBytes);
  PcdFields fields;
  std::optional<uint64_t> points;
  uint64_t width = 0, height = 1;
  Scanner scanner(text, text.begin());
  for (;; scanner.nextLine()) {
    if (!scanner.skipEmptyLines(text.end())) refuse("the header has no DATA line. Is it truncated?");
    const std::string_view keyword = scanner.word();
    if (isKeyword(keyword, "data")) break;
    if (isKeyword(keyword, "fields") || isKeyword(keyword, "columns")) {
      fields.names = restOfLine(scanner, &Scanner::word);
    } else if (isKeyword(keyword, "type")) {
      fields.kinds = restOfLine(scanner, &Scanner::word);
    } else if (isKeyword(keyword, "size")) {
      fields.sizes = restOfLine(scanner, &Scanner::count);
    } else if (isKeyword(keyword, "count")) {
      fields.widths = restOfLine(scanner, &Scanner::count);
    } else if (isKeyword(keyword, "width")) {
      checkCount(width = scanner.count(), "points");
    } else if (isKeyword(keyword, "height")) {
      checkCount(height = scanner.count(), "points");
    } else if (isKeyword(keyword, "points")) {
      points = scanner.count();
    } else if (isKeyword(keyword, "viewpoint")) {
      if (restOfLine(scanner, &Scanner::real<double>) != std::vector<double>{0, 0, 0, 1, 0, 0, 0})
        job.warn("Left out the sensor's viewpoint. The points are where the file lists them.");
    } else if (!isKeyword(keyword, "version")) {
      scanner.refuseNoBreakSpace(keyword);
      scanner.fail("expected a keyword of a PCD header, but found " + quoted(keyword));
    }
  }

  PcdHeader header;
  readPcdEncoding(text, scanner, header);
  header.layout.size = min(header.layout.size, source.size());
  // The library itself writes a whole page of memory for the header, and leaves the rest of that at the end.
  header.layout.padding = 4096;
  header.layout.elements.push_back({"point", points.value_or(width * height), {}});
  checkCount(header.layout.elements[0].count, "points");
  declarePcdFields(std::move(fields), header);
  return header;
}

}  // namespace meshlens::io
