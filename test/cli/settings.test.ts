import assert from 'node:assert/strict';
import { blameSetting } from '../../extension/engine/blame';
import { parseByteSize } from '../../extension/engine/byte-size';
import { EngineError, toFailure } from '../../extension/protocol/errors';
import { cube } from '../support/shapes';
import { Shell } from './support';

describe('the settings of the engine', () => {
  const shell = new Shell();
  before(() => shell.writeObj('cube.obj', cube()));

  it('take a size in bytes, in any case', () => {
    for (const text of ['2GB', '2gb', '2Gb', ' 2 gB ', '2G', '2000000000'])
      assert.equal(parseByteSize(text), 2e9, text);
    for (const text of ['1.5GiB', '1.5gib', '1536MIB'])
      assert.equal(parseByteSize(text), 1.5 * 2 ** 30, text);
    for (const text of ['', 'lots', '0', '-1GB', '1,5GB', 'GB'])
      assert.equal(parseByteSize(text), undefined, text);
  });

  it('are named by their flag in a refusal that they cause', () => {
    const noGpu = { CUDA_VISIBLE_DEVICES: '-1' };
    shell.refuses('inspect cube.obj --backend cuda', /Change --backend to auto/, noGpu);
    shell.refuses('devices --backend cuda', /Change --backend to auto/, noGpu);
    for (const limit of ['100', '1.1kb'])
      shell.refuses(
        `winding cube.obj -o w.npy --grid 4,4,512 --memory-limit ${limit}`,
        /Raise --memory-limit/,
      );
  });

  it('are not blamed when the machine has less than the limit', () => {
    const error = new EngineError('memory', 'needs at least 3.0 GiB of working memory, and has 1.2 GiB');
    assert.equal(toFailure(blameSetting(error, { memoryLimit: 2e9 })).setting, undefined);
  });
});
