#include "io/output.hpp"

#include <cerrno>

#include "exec/threads.hpp"
#include "io/faults.hpp"

namespace meshlens::io {
namespace {

[[noreturn]] void failToWrite() { refuse(std::string("cannot be written: ") + std::strerror(errno)); }

}  // namespace

Output::Output(const Job& job, const std::string& path) : job_(job), file_(std::fopen(path.c_str(), "wb")) {
  if (!file_) failToWrite();
}

void Output::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size())
    failToWrite();
}

void Output::close() {
  if (std::fclose(file_.release()) != 0) failToWrite();
}

void Output::writeBlocks(size_t count, const std::function<void(Block&, size_t, size_t)>& format) {
  constexpr size_t kRows = 8192;
  struct alignas(64) OwnCacheLine : Block {};
  std::vector<OwnCacheLine> blocks(4 * threadCount());
  for (size_t first = 0; first < count; first += blocks.size() * kRows) {
    job_.progress("Saving", static_cast<double>(first) / count);
    parallelBlocks(job_, min(count - first, blocks.size() * kRows), kRows, [&](size_t begin, size_t end) {
      format(blocks[begin / kRows], first + begin, first + end);
    });
    for (Block& block : blocks) {
      write(block.bytes());
      block.clear();
    }
  }
}

}  // namespace meshlens::io
