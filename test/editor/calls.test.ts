// The webview's client and the host's server, joined as VS Code joins them, over the real engine.
import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { type CallHandlers, CallServer } from '../../extension/editor/call-server';
import { PanelEngine } from '../../extension/editor/panel-engine';
import type { MeshInfo } from '../../extension/protocol/mesh';
import type { HostReply } from '../../extension/protocol/messages';
import { CallClient } from '../../webview/host/call-client';
import { engine } from '../support/engine';
import { casePath } from '../support/files';

function join(run: CallHandlers['run'], onReply?: (reply: HostReply) => void) {
  const released: number[] = [];
  const server = new CallServer({ run } as CallHandlers, async (reply) => {
    await setImmediate();
    onReply?.(reply);
    await client.receive(structuredClone(reply));
  });
  const client = new CallClient((message) => {
    if (message.type === 'call') void server.call(message.id, message.name, message.params);
    if (message.type === 'cancel') server.cancel(message.id);
    if (message.type === 'release') released.push(message.mesh);
  });
  const call = (signal?: AbortSignal) => client.call('run', { name: 'display', params: {} }, { signal });
  return { call, released };
}

describe("a panel's calls", () => {
  it('carry any arrays unchanged', async () => {
    const array = fc.oneof(
      fc.uint8Array(),
      fc.int16Array(),
      fc.uint32Array(),
      fc.float32Array({ noNaN: true }),
      fc.float64Array({ noNaN: true }),
    );
    const property = fc.asyncProperty(fc.array(array), fc.string(), async (arrays, text) => {
      const value = { text, nested: { arrays: arrays.map((values) => values.subarray(1)) } };
      assert.deepEqual(await join(async () => value).call(), value);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('cut a large result into pieces, which stop when it is cancelled, and release its mesh', async () => {
    const value = { mesh: { id: 7 }, values: new Uint32Array(3_000_000).map((_, i) => i >> 8) };
    let pieces = 0;
    const count = ({ type }: HostReply) => (pieces += Number(type === 'piece'));
    assert.deepEqual(await join(async () => value, count).call(), value);
    assert.equal(pieces, 12);

    pieces = 0;
    const controller = new AbortController();
    const { call, released } = join(
      async () => value,
      (reply) => count(reply) === 1 && controller.abort(),
    );
    await assert.rejects(call(controller.signal), { kind: 'cancelled' });
    await new Promise((resolve) => setTimeout(resolve, 500));
    assert.ok(pieces < 6, `${pieces} pieces`);
    assert.deepEqual(released, [7]);
  });
});

describe("a panel's share of the engine", () => {
  const open = async (panel: PanelEngine) =>
    (await panel.run('open', { path: casePath('flat-grid.obj') }, {})).mesh.id;

  it("touches no file, and no other panel's mesh", async () => {
    const [panel, other] = [0, 1].map(() => new PanelEngine(engine, () => 1000));
    const mesh = await open(panel);
    await assert.rejects(panel.runForWebview('save' as never, { mesh, path: 'x.ply' }, {}), /may not/);
    await assert.rejects(panel.runForWebview('windingOnPlane', { mesh, streamTo: 'x' }, {}), /may not/);
    await assert.rejects(other.runForWebview('display', { mesh }, {}), /has no mesh/);
    const smuggled = await panel.runForWebview('normalLayer', { mesh, operation: 'arrays' }, {});
    assert.ok('layer' in smuggled);
  });

  it("says that a project's mass counts its negative parts", async () => {
    const panel = new PanelEngine(engine, () => 1000);
    const { mesh } = await panel.run('open', { path: casePath('faults/prusa-negative-volume.3mf') }, {});
    const { warnings } = (await panel.runForWebview('measure', { mesh: mesh.id }, {})) as {
      warnings: string[];
    };
    assert.match(warnings.join(), /negative parts are not cut out/);
  });

  it('gives back the file and every result when the panel closes', async () => {
    const panel = new PanelEngine(engine, () => 1000);
    const mesh = await open(panel);
    const result = (await panel.runForWebview('simplify', { mesh, ratio: 0.5 }, {})) as { mesh: MeshInfo };
    panel.releaseAll();
    for (const id of [mesh, result.mesh.id])
      await assert.rejects(engine.run('arrays', { mesh: id }), /closed/);
  });
});
