import assert from 'node:assert/strict';

describe("the folder report's rows", () => {
  before(() => Object.assign(globalThis, { acquireVsCodeApi: () => ({ setState() {} }) }));
  after(() => Reflect.deleteProperty(globalThis, 'acquireVsCodeApi'));

  it('have no gaps when an update comes before the whole report', async () => {
    const { listed, receive } = await import('../../webview/report/state');
    const [stage, rows] = ['inspecting' as const, [{ file: 'a.stl' }, { file: 'b.stl' }, { file: 'c.stl' }]];
    const failed = { file: 'c.stl', error: 'is empty' };
    receive({ type: 'update', stage, rows: [[1, rows[1]]] });
    receive({ type: 'update', stage, rows: [[2, rows[2]]] });
    assert.deepEqual(listed.value, []);

    const scope = { folder: '.', paths: ['.'] };
    receive({ type: 'report', stage, rows, scope, title: '', assumedUnit: null, refusal: null });
    receive({ type: 'update', stage, rows: [[2, failed]] });
    assert.deepEqual(
      listed.value.map(({ verdict }) => verdict),
      ['', '', 'Is empty.'],
    );
  });
});
