import assert from 'node:assert/strict';
import { parseStep } from '../../extension/protocol/steps';
import { fromVersion1 } from '../../webview/state/migrate';
// What the panel of commit 0a46712 handed to VS Code, after five steps were kept in it.
import released from '../cases/view-state-0.1.0.json';

describe('view state of version 1', () => {
  const values = fromVersion1(released.values);

  it('gives its kept steps, each of which can run', () => {
    const steps = [
      { operation: 'repair', skip: ['dropDebris'], weldTolerance: 0.001, maxHoleEdges: 40 },
      { operation: 'rebuild', resolution: 24 },
      { operation: 'simplify', triangles: 600, method: 'shortest-edge' },
      { operation: 'enhance', boost: -0.5 },
      { operation: 'simplify', maxError: 0.05, method: 'shortest-edge' },
    ];
    assert.deepEqual(values.inheritedSteps, { steps, shown: 4, assumeUnit: 'inch' });
    assert.deepEqual(
      steps.map((step) => parseStep(step)),
      steps,
    );
    assert.deepEqual(values.drafts, {
      repair: steps[0],
      rebuild: steps[1],
      simplify: steps[4],
      enhance: steps[3],
    });
  });

  it('keeps every other value', () => {
    const { unit, ...appearance } = released.values.appearance;
    assert.deepEqual([values.unit, values.appearance], [unit, appearance]);
    assert.deepEqual(values.simplify, { heatMap: true, toError: true, setAside: { triangles: 600 } });
    assert.deepEqual([values.enhance, values.repair], [{ displacementMap: true }, { show: 'changes' }]);
    const reshaped = ['recipes', 'step', 'appearance', 'repair', 'repairSteps', 'simplify', 'enhance'];
    for (const [key, value] of Object.entries(released.values)) {
      if (!reshaped.includes(key)) assert.deepEqual(values[key], value, key);
    }
  });

  it('opens Rebuild where that was the method of Repair', () => {
    assert.equal(fromVersion1({ ...released.values, view: 'repair' }).view, 'rebuild');
  });
});
