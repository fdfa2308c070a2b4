import assert from 'node:assert/strict';
import { slicerNotes } from '../../extension/editor/slicer-notes';

const notes = (file: string, shown = {}) =>
  slicerNotes(file, { up: 'z', unit: null, assumedUnit: null, longestSide: 40, ...shown }).join(' ');

describe('the notes on saving for a slicer', () => {
  it('has none where the slicer will show what the panel does', () => {
    assert.equal(notes('part.stl'), '');
    assert.equal(notes('part.stl', { unit: 'millimeter', longestSide: 1 }), '');
    assert.equal(notes('part.3mf', { unit: 'inch' }), '');
    assert.equal(notes('part.obj', { unit: 'meter', up: 'y' }), '');
  });

  it('doubts a tiny mesh with no unit, and names another up axis', () => {
    assert.match(notes('truck.STL', { longestSide: 1.7, up: 'y' }), /1\.7 mm long.* Y up.* on its side/);
  });
});
