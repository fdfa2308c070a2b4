import assert from 'node:assert/strict';

import { publicPath } from '../../support/files';
import { besideGltfpack, TEXTURED } from './beside-gltfpack';

// `npm run bench -- gltf` has more models and ratios.
describe('simplifying beside gltfpack', () => {
  it('has the lower RMS error with no more triangles', async function () {
    publicPath(this, TEXTURED[1]);
    const { source, ours, theirs } = await besideGltfpack(this, TEXTURED[1], 0.25);
    const figures = JSON.stringify({ ours, theirs });
    assert.ok(ours.triangles <= theirs.triangles && ours.rms < theirs.rms, figures);
    assert.ok(ours.bytes < source.bytes, figures);
  });
});
