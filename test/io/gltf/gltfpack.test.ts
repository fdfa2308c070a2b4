import assert from 'node:assert/strict';

import { publicPath } from '../../support/files';
import { besideGltfpack, TEXTURED } from './beside-gltfpack';

describe('simplifying beside gltfpack', () => {
  for (const model of TEXTURED) {
    it(`has the lower error on ${model}, with no more triangles`, async function () {
      publicPath(this, model);
      const { source, ours, theirs } = await besideGltfpack(model, 0.5, { samples: 2000 });
      const figures = JSON.stringify({ ours, theirs });
      assert.ok(ours.triangles <= theirs.triangles && ours.rms < theirs.rms, figures);
      assert.ok(ours.bytes < source.bytes, figures);
    });
  }
});
