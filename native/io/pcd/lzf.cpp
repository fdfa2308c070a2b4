#include "io/pcd/lzf.hpp"

namespace meshlens::io {

bool unpackLzf(const Job& job, const Array<uint8_t>& packed, const Array<uint8_t>& target) {
  size_t in = 0, out = 0;
  // Each run takes at least two bytes. The top three bits of its first say how much to copy from earlier
  // output, or are zero for bytes that follow as they are.
  while (in + 2 <= packed.size()) {
    job.throwIfCancelled();
    const unsigned kind = packed[in] >> 5, low = packed[in] & 31;
    ++in;
    const size_t count = kind == 0 ? low + 1 : kind + 2 + (kind == 7 ? packed[in++] : 0);
    if (count > target.size() - out || (kind == 0 ? count : 1) > packed.size() - in) return false;
    if (kind == 0) {
      std::copy_n(&packed[in], count, &target[out]);
      in += count;
    } else {
      const size_t back = (low << 8 | packed[in++]) + 1;
      if (back > out) return false;
      // A byte at a time, since a run may repeat its own start.
      for (size_t at = out; at < out + count; ++at) target[at] = target[at - back];
    }
    out += count;
  }
  return in == packed.size() && out == target.size();
}

}  // namespace meshlens::io
