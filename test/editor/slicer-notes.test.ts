import assert from 'node:assert/strict';
import { slicerNotes } from '../../extension/editor/slicer-notes';

const notes = (file: string, shown = {}) =>
  slicerNotes(file, { up: 'z', unit: null, unitIsInFile: false, longestSide: 40, ...shown }).join(' ');

describe('the notes on saving for a slicer', () => {
  it('has none where the slicer will show what the panel does', () => {
    assert.equal(notes('part.stl'), '');
    assert.equal(notes('part.stl', { unit: 'millimeter', longestSide: 1 }), '');
    assert.equal(notes('part.3mf', { unit: 'inch', unitIsInFile: true }), '');
    assert.equal(notes('part.obj', { unit: 'meter', up: 'y' }), '');
  });

  it('gives the scale for a unit that the file will not carry', () => {
    assert.match(notes('part.STL', { unit: 'inch', unitIsInFile: true }), /40 mm long: scale it to 2,540%/);
    assert.match(notes('part.3mf', { unit: 'meter' }), /scale it to 100,000%/);
  });

  it('doubts a tiny mesh with no unit, and names another up axis', () => {
    assert.match(notes('truck.stl', { longestSide: 1.7, up: 'y' }), /1\.7 mm long.* Y up.* on its side/);
  });
});
