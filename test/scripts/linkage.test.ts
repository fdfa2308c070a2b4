import assert from 'node:assert/strict';
import { excessNeeds } from '../../scripts/lib/linkage';

describe("a package's needs", () => {
  it('may reach glibc 2.28, and no later version or other library', () => {
    const headers = `Dynamic Section:
      NEEDED               libtbb.so.12
      NEEDED               libcuda.so.1
      NEEDED               libc.so.6
    Version References:
      required from libc.so.6:
        0x0d696913 0x00 05 GLIBC_2.3.4
        0x06969188 0x00 04 GLIBC_2.28
        0x069691b4 0x00 03 GLIBC_2.34
        0x0297f870 0x00 02 GLIBCXX_3.4.30`;
    assert.deepEqual(excessNeeds(headers), ['libcuda.so.1', 'GLIBC_2.34', 'GLIBCXX_3.4.30']);
  });
});
