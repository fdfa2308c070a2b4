#include "io/source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "exec/threads.hpp"
#include "io/faults.hpp"
#include "io/limits.hpp"

namespace meshlens::io {
namespace {

[[noreturn]] void refuseForError(int error) {
  refuse(error == ENOENT ? "no such file" : std::string("cannot be read: ") + std::strerror(error));
}

}  // namespace

Source::Source(const std::string& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor_ < 0) refuseForError(errno);
  try {
    struct stat status;
    if (fstat(descriptor_, &status) != 0) refuseForError(errno);
    if (S_ISDIR(status.st_mode)) refuse("is a folder, not a file");
    if (!S_ISREG(status.st_mode)) refuse("is a pipe or a device, not a file");
    size_ = status.st_size;
    if (size_ > kMaxFileBytes)
      refuse("is " + formatBytes(size_) + ", past the limit of " + formatBytes(kMaxFileBytes));
  } catch (...) {
    close(descriptor_);
    throw;
  }
}

Source::~Source() {
  if (descriptor_ >= 0) close(descriptor_);
}

void Source::copy(uint64_t offset, size_t count, void* target) const {
  auto* bytes = static_cast<uint8_t*>(target);
  if (descriptor_ < 0) {
    std::copy_n(bytes_.data() + offset, count, bytes);
    return;
  }
  for (size_t done = 0; done < count;) {
    const ssize_t got = pread(descriptor_, bytes + done, count - done, offset + done);
    if (got == 0)
      refuse("became shorter while it was read (" + bytePlace(offset + done) + "). Is it being rewritten?");
    if (got < 0 && errno != EINTR) refuseForError(errno);
    if (got > 0) done += got;
  }
}

Array<uint8_t> Source::read(uint64_t offset, size_t count) const {
  if (descriptor_ < 0) return bytes_.slice(offset, count);
  const Array<uint8_t> bytes(count);
  copy(offset, count, bytes.data());
  return bytes;
}

std::string Source::head(size_t count) const {
  std::string text(min<uint64_t>(count, size_), '\0');
  copy(0, text.size(), text.data());
  return text;
}

void readInParallel(const Job& job, size_t count, const std::function<void(size_t)>& task) {
  const size_t wave = 128 * threadCount();
  for (size_t first = 0; first < count; first += wave) {
    if (first > 0) job.progress("Reading", static_cast<double>(first) / count);
    parallelTasks(job, min(wave, count - first), [&](size_t index) { task(first + index); });
  }
}

}  // namespace meshlens::io
