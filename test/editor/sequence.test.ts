import assert from 'node:assert/strict';
import { numberedSiblings } from '../../extension/editor/sequence';

describe('numbered files', () => {
  it('are ordered by their last number, however it is padded', () => {
    const names = ['run2_10.ply', 'run2_9.ply', 'run2_0011.PLY', 'run3_1.ply', 'run2_9.obj', 'run2_x.ply'];
    assert.deepEqual(numberedSiblings('run2_9.ply', names), ['run2_9.ply', 'run2_10.ply', 'run2_0011.PLY']);
  });

  it('are not found by the digit in .3mf', () => {
    assert.deepEqual(numberedSiblings('part.3mf', ['part.4mf']), ['part.3mf']);
    assert.deepEqual(numberedSiblings('2.3mf', ['10.3mf', '1.3mf']), ['1.3mf', '2.3mf', '10.3mf']);
  });
});
