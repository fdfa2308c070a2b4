import assert from 'node:assert/strict';
import { wrongIncludes } from '../../scripts/lib/include-rule';

describe('the include rule', () => {
  it('lets a layer include itself, those below it and the standard library', () => {
    const text = '#include <vector>\n#include "core/vec.hpp"\n#include "ops/c/b.hpp"\n#include "../c/b.hpp"';
    assert.deepEqual(wrongIncludes('native/ops/c/d.cpp', text), []);
  });

  it('lets an operation include another only where that is named', () => {
    assert.deepEqual(wrongIncludes('native/ops/probe/a.cpp', '#include "ops/maps/b.hpp"'), []);
  });

  for (const [file, header] of [
    ['native/ops/maps/a.cpp', '"ops/probe/b.hpp"'],
    ['native/ops/probe/a.cpp', '"../repair/b.hpp"'],
    ['native/core/a.hpp', '"exec/b.hpp"'],
    ['native/mesh/a.hpp', '"../ops/b/c.hpp"'],
    ['native/io/a.cpp', '"ops/b/c.hpp"'],
    ['native/io/a.cpp', '<tbb/parallel_for.h>'],
    ['native/core/a.cpp', '<napi.h>'],
  ]) {
    it(`refuses ${header} in ${file}`, () => {
      assert.match(wrongIncludes(file, `\n#include ${header}`).join(), /:2: .* may not include/);
    });
  }
});
