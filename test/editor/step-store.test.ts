import assert from 'node:assert/strict';
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { summaryOf } from '../../extension/commands/batch-summary';
import { StepStore } from '../../extension/editor/steps/store';
import { changedTo, type KeptSteps, NO_STEPS, redone, undone } from '../../extension/protocol/kept-steps';
import type { Step } from '../../extension/protocol/steps';

const keptOf = (...steps: object[]): KeptSteps => ({
  ...NO_STEPS,
  steps: steps as Step[],
  shown: steps.length,
});
const KEPT = keptOf({ operation: 'repair' }, { operation: 'simplify', triangles: 300 });

describe("a file's kept steps", () => {
  let home: string;
  const at = (name: string) => path.join(home, name);
  // A new one each time, as after a restart.
  const store = () => new StepStore(at('store'));
  const keptAt = async (name: string) => (await store().read(at(name))).kept;

  beforeEach(async () => {
    home = mkdtempSync(path.join(tmpdir(), 'meshlens-steps-'));
    mkdirSync(at('parts'));
    writeFileSync(at('parts/a.stl'), 'solid');
    await store().write(at('parts/a.stl'), KEPT);
  });
  afterEach(() => rmSync(home, { recursive: true }));

  it('are read back in the order of their writing, and leave nothing once removed', async () => {
    const one = store();
    void one.write(at('parts/a.stl'), keptOf({ operation: 'enhance' }));
    assert.deepEqual((await one.read(at('parts/a.stl'))).kept, keptOf({ operation: 'enhance' }));
    await one.write(at('parts/a.stl'), NO_STEPS);
    assert.deepEqual(readdirSync(at('store')), []);
  });

  it('follow a renamed folder, but not one whose name only starts alike', async () => {
    await store().write(at('parts2/a.stl'), keptOf({ operation: 'enhance' }));
    renameSync(at('parts'), at('bits'));
    assert.deepEqual(await store().move(at('parts'), at('bits')), [at('bits/a.stl')]);
    assert.deepEqual(await keptAt('bits/a.stl'), KEPT);
    assert.deepEqual(await keptAt('parts/a.stl'), NO_STEPS);
    assert.deepEqual(await keptAt('parts2/a.stl'), keptOf({ operation: 'enhance' }));
  });

  it('follow a move that nobody told of, also of a file that was rewritten, and never a copy', async () => {
    writeFileSync(at('parts/a.stl'), 'solid, and longer');
    await store().renewMark(at('parts/a.stl'));
    copyFileSync(at('parts/a.stl'), at('copy.stl'));
    assert.deepEqual(await keptAt('copy.stl'), NO_STEPS);
    renameSync(at('parts/a.stl'), at('b.stl'));
    assert.deepEqual(await keptAt('copy.stl'), NO_STEPS);
    assert.deepEqual(await keptAt('b.stl'), KEPT);
    assert.deepEqual(await keptAt('parts/a.stl'), NO_STEPS);
  });

  it('find their second mesh again, whether it was renamed alone or moved along', async () => {
    const cutBy = (name: string) => keptOf({ operation: 'boolean', other: at(name) });
    writeFileSync(at('parts/tool.stl'), 'solid tool');
    await store().write(at('parts/a.stl'), cutBy('parts/old.stl'));
    await store().move(at('parts/old.stl'), at('parts/tool.stl'));
    assert.deepEqual(await keptAt('parts/a.stl'), cutBy('parts/tool.stl'));
    renameSync(at('parts'), at('bits'));
    assert.deepEqual(await keptAt('bits/a.stl'), cutBy('bits/tool.stl'));
  });

  it('keep a step that this version does not know', async () => {
    const kept = keptOf({ operation: 'fromTheFuture', depth: 3 });
    await store().write(at('parts/a.stl'), kept);
    await store().move(at('parts'), at('bits'));
    assert.deepEqual(await keptAt('bits/a.stl'), kept);
  });

  it("mention a newer version's record, and leave it as it is", async () => {
    const newer = at(`store/${readdirSync(at('store'))[0].replace('.1.json', '.2.json')}`);
    assert.equal((await store().read(at('parts/a.stl'))).hasNewer, false);
    writeFileSync(newer, '{"unheard":"of"}');
    await store().write(at('parts/a.stl'), NO_STEPS);
    assert.deepEqual(await store().read(at('parts/a.stl')), { kept: NO_STEPS, hasNewer: true });
    assert.equal(readFileSync(newer, 'utf8'), '{"unheard":"of"}');
  });

  it('undo and redo as a list of versions with a cursor does', () => {
    const actions = fc.array(fc.constantFrom('change', 'undo', 'redo'), { maxLength: 40 });
    const property = fc.property(actions, (sequence) => {
      let [kept, versions, cursor] = [NO_STEPS, [[] as Step[]], 0];
      for (const [index, action] of sequence.entries()) {
        const steps: Step[] = [{ operation: 'enhance', boost: index }];
        if (action === 'change') versions = [...versions.slice(0, cursor + 1), steps];
        cursor = Math.max(0, Math.min(versions.length - 1, cursor + (action === 'undo' ? -1 : 1)));
        kept =
          action === 'change'
            ? changedTo(kept, { steps, shown: 1 })
            : { undo: undone, redo: redone }[action](kept);
        assert.deepEqual(kept.steps, versions[cursor]);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('the summary of a recipe on many files', () => {
  it('names the first failures, and counts the rest and those not reached', () => {
    const failed = [...'abcdefghij'].map((name) => ({ name, cause: 'is empty' }));
    assert.equal(
      summaryOf({ total: 15, written: ['x', 'y'], failed, unsound: 1, warned: 2 }),
      'Saved 2 of 15 files. Cancelled with 3 to go. Failed on a, b, c, d, e, f, g, h and 2 more. ' +
        '1 result has defects. 2 results came with warnings.',
    );
  });
});
