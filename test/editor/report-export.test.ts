import assert from 'node:assert/strict';
import { exportReport } from '../../extension/editor/report-export';
import { isSavedMesh } from '../../extension/engine/mesh-files';
import { engine } from '../support/engine';
import { casePath } from '../support/files';

describe("the report's export", () => {
  let inspection;
  before(async () => {
    const { mesh } = await engine.run('open', { path: casePath('inside-out.obj') });
    ({ inspection } = await engine.run('inspect', { mesh: mesh.id }));
  });
  const csvLines = (rows) => exportReport(rows, 'csv', null).split('\r\n');

  it('has a column for each count, and numbers that stay numbers', () => {
    const [header, line] = csvLines([{ file: 'cube.obj', inspection }]);
    assert.ok(header.startsWith('\ufeff"file","status","verdict"'));
    const cell = (name) => line.split(',')[header.split(',').indexOf(`"${name}"`)];
    assert.deepEqual(['status', 'insideOutFaces', 'holes', 'volume', 'sizeX'].map(cell), [
      '"unsound"',
      '12',
      '0',
      '-1',
      '1',
    ]);
  });

  it('keeps file names and messages as text in a spreadsheet', () => {
    for (const start of ['=', '+', '-', '@', '\t']) {
      const [, line] = csvLines([{ file: `${start}SUM(A1).stl`, error: `${start}1` }]);
      assert.ok(line.startsWith(`"'${start}SUM(A1).stl","unread",,"'${start}1"`), line);
    }
    assert.ok(csvLines([{ file: 'a,"b";=c\n.stl' }])[1].startsWith('"a,""b"";=c\n.stl","unchecked"'));
  });

  it('opens as text once it is saved, where a saved cloud or mesh opens in a panel', () => {
    const saved = ['report.csv', 'REPORT.CSV', 'report.json', 'cloud.xyz', 'part.STL'];
    assert.deepEqual(saved.filter(isSavedMesh), ['cloud.xyz', 'part.STL']);
  });

  it('keeps names as they are in JSON', () => {
    const rows = [{ file: '=a.obj', inspection }, { file: 'b.obj', error: 'is empty' }, { file: 'c.obj' }];
    assert.deepEqual(JSON.parse(exportReport(rows, 'json', null)), [
      { file: '=a.obj', status: 'unsound', verdict: '12 inside-out faces', ...inspection },
      { file: 'b.obj', status: 'unread', error: 'is empty' },
      { file: 'c.obj', status: 'unchecked' },
    ]);
  });
});
