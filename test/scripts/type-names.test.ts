import assert from 'node:assert/strict';
import { typesDefinedTwice } from '../../scripts/lib/type-names';

describe('the rule of one name for one type', () => {
  it('finds a type that two headers define, but not one that is declared, nested or in another namespace', () => {
    const found = typesDefinedTwice([
      ['native/mesh/a.hpp', 'struct Site {\n};\nstruct Mesh {\n};'],
      ['native/mesh/b.hpp', 'struct Mesh;\nclass Other {\n  struct Site {};\n};'],
      ['native/io/d.hpp', 'namespace io {\nstruct Site {\n};'],
      ['native/ops/c.hpp', 'struct alignas(8) Site : Base {\n};'],
    ]);
    assert.deepEqual(found, ['native/ops/c.hpp: Site is also defined in native/mesh/a.hpp']);
  });
});
