// The engine's choices, against an addon that stands for machines which the tests do not have.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

import type { Addon } from '../../extension/engine/addon';
import { Engine } from '../../extension/engine/engine';

const GiB = 2 ** 30;

function machine(
  freeMemories: number[],
  fails: (call: string) => string | false = () => false,
  { capabilities = [] as string[], words = '', threads = 16 } = {},
) {
  const calls: string[] = [];
  let triangles = 0;
  const devices = () =>
    freeMemories.map((free, index) => ({
      index,
      name: `Card ${index}`,
      computeCapability: capabilities[index] ?? '10.0',
      memory: 24 * GiB,
      freeMemory: free * GiB,
    }));
  const addon: Addon = {
    threads,
    has: (name, backend) => (backend === 'host') === /Device|Driver|create/.test(name),
    release: () => undefined,
    dropCaches: () => undefined,
    start({ name, backend, params }) {
      const call =
        backend === 'host'
          ? `${name} ${(params as { index?: number }).index ?? ''}`.trim()
          : `${name} on ${backend}`;
      calls.push(call);
      const kind = fails(call) as never;
      const result = {
        mesh:
          name === 'create' ? { id: 2, triangles, bounds: { min: [0, 0, 0], max: [1, 1, 1] } } : undefined,
        found: devices().length > 0,
        devices: devices(),
        problem: devices().length ? null : 'No NVIDIA driver was found.',
      };
      const done = {
        result,
        warnings: [],
        milliseconds: 0,
        transferMilliseconds: 0,
        peakBytes: { host: 0, device: 0 },
      };
      return {
        reply: Promise.resolve(kind ? { failure: { kind, message: words || `a ${kind} fault` } } : done),
        cancel() {},
      };
    },
  };
  const engine = new Engine({ addon, idleMilliseconds: 5 });
  /** The back end of the last of `count` equal requests, on a mesh of that size. */
  async function choice(size: number, name: string, params = {}, options = {}, count = 1) {
    triangles = size;
    await engine.run('create', { positions: new Float32Array(), corners: new Uint32Array() });
    const requests = Array.from({ length: count }, () =>
      engine.run(name as 'inspect', { mesh: 2, ...params }, options),
    );
    return (await Promise.all(requests)).at(-1)!.backend;
  }
  const grid = (n: number, options = {}) =>
    engine.run('windingOnGrid', { mesh: 1, size: [n, n, n], signedDistance: true }, options);
  return { engine, calls, grid, choice };
}

describe('choosing a back end', () => {
  it('takes the CPU where there is no GPU, and says why', async () => {
    const { grid } = machine([]);
    const { backend, reason } = await grid(8);
    assert.deepEqual([backend, reason], ['cpu', 'No NVIDIA driver was found. Running on 16 CPU threads.']);
    await assert.rejects(grid(8, { backend: 'cuda' }), /No NVIDIA driver/);
  });

  it('keeps a small job on the CPU until CUDA has started', async () => {
    const { grid } = machine([8]);
    assert.deepEqual(
      [(await grid(32)).backend, (await grid(256)).backend, (await grid(32)).backend],
      ['cpu', 'cuda', 'cuda'],
    );
  });

  it('keeps a job on the CPU that is done before its kernels would be launched', async () => {
    const { grid } = machine([8]);
    await grid(256);
    assert.match((await grid(2)).reason!, /too small to be worth sending to the GPU/);
  });

  it('weighs the start of CUDA against the work and the cores', async () => {
    assert.equal(await machine([8]).choice(1e6, 'inspect'), 'cpu');
    assert.equal(await machine([8], undefined, { threads: 2 }).choice(1e6, 'inspect'), 'cuda');
    assert.equal(await machine([8]).choice(1e7, 'inspect'), 'cuda');
    assert.equal(await machine([8]).choice(1e7, 'normalLayer'), 'cpu');
  });

  it('counts samples and cells, however few the triangles', async () => {
    assert.equal(await machine([8]).choice(12, 'sample', { near: 1e4 }), 'cpu');
    assert.equal(await machine([8]).choice(12, 'sample', { near: 1e7 }), 'cuda');
    assert.equal(await machine([8]).choice(12, 'offset', { distance: 0.1 }), 'cpu');
    assert.equal(await machine([8]).choice(12, 'offset', { distance: 0.1, cellSize: 0.001 }), 'cuda');
  });

  it('starts CUDA at once for a command that has more to do', async () => {
    const choice = (outlook: object) => machine([8]).choice(1e6, 'inspect', {}, { outlook });
    assert.equal(await choice({ next: [], times: 1 }), 'cpu');
    assert.equal(await choice({ next: [], times: 4 }), 'cuda');
    assert.equal(await choice({ next: ['remesh', 'inspect'], times: 1 }), 'cuda');
  });

  it('starts CUDA after a run of small jobs, unless they are cached or are the last', async () => {
    const [params, outlook] = [{ near: 1e5 }, { next: [], times: 1 }];
    assert.equal(await machine([8]).choice(12, 'sample', params, {}, 50), 'cuda');
    assert.equal(await machine([8]).choice(12, 'sample', params, { outlook }, 50), 'cpu');
    assert.equal(await machine([8]).choice(1e6, 'inspect', {}, {}, 50), 'cpu');
  });

  it("takes the GPU with the most free memory, or the user's", async () => {
    const { engine, grid } = machine([2, 20, 9]);
    assert.equal((await engine.devices()).device, 1);
    assert.equal((await engine.devices({ device: 2 })).device, 2);
    await assert.rejects(grid(8, { backend: 'cuda', device: 3 }), /no GPU 3: this machine has 3/);
  });

  it('names the setting behind a refusal, and does not claim the CPU when only CUDA is allowed', async () => {
    const backend = 'cuda';
    const because = (setting: string) => ({ details: { setting } });
    await assert.rejects(machine([]).grid(8, { backend, device: 0 }), because('backend'));
    await assert.rejects(machine([]).engine.devices({ backend }), because('backend'));
    await assert.rejects(machine([8]).grid(8, { backend, device: 3 }), because('device'));
    await assert.rejects(
      machine([8]).engine.devices({ backend, device: 3, lookOnly: true }),
      because('device'),
    );
    const full = machine([8], (call) => call.endsWith('on cuda') && 'deviceMemory');
    await assert.rejects(full.grid(8, { backend }), because('backend'));
  });

  it('can name the GPU without taking any of its memory', async () => {
    const { engine, calls } = machine([2, 20, 9]);
    assert.equal((await engine.devices({ lookOnly: true })).device, 1);
    assert.deepEqual(calls, ['listDevices']);
  });

  it('passes over a GPU that cannot start', async () => {
    const { engine } = machine([2, 20, 9], (call) => call === 'startDevice 1' && 'device');
    const { device, devices } = await engine.devices();
    assert.deepEqual([device, devices[1].problem], [2, 'a device fault']);
  });

  it('neither names nor tries a GPU that is too old', async () => {
    const { engine, grid, calls } = machine([8], undefined, { capabilities: ['5.2'] });
    const why = /^Card 0 cannot be used \(it has compute capability 5\.2, and 6\.0 .*16 CPU threads/;
    const { backend, reason } = await engine.devices({ lookOnly: true });
    assert.equal(backend, 'cpu');
    assert.match(reason, why);
    for (let job = 0; job < 2; job++) assert.match((await grid(256)).reason, why);
    await assert.rejects(grid(8, { backend: 'cuda' }), /compute capability 5\.2/);
    assert.deepEqual(
      calls.filter((call) => /Device/.test(call)),
      ['listDevices'],
    );

    const mixed = machine([20, 2], undefined, { capabilities: ['3.5', '6.0'] });
    assert.equal((await mixed.engine.devices({ lookOnly: true })).device, 1);
    assert.equal((await mixed.grid(256)).backend, 'cuda');
    assert.ok(!mixed.calls.includes('startDevice 0'));
  });

  for (const [words, tries] of [
    ['no kernel image is available for execution on the device', 1],
    ['CUDA-capable device(s) is/are busy or unavailable', 3],
  ] as const) {
    it(`starts a GPU for ${tries} of 3 jobs when ${words}`, async () => {
      const { grid, calls } = machine([8], (call) => call === 'startDevice 0' && 'device', { words });
      for (let job = 0; job < 3; job++) assert.ok((await grid(256)).reason.includes(words));
      assert.equal(calls.filter((call) => call === 'startDevice 0').length, tries);
    });
  }

  it("moves to the CPU and says so when the GPU's memory runs out, and comes back", async () => {
    let full = true;
    const { grid } = machine([8], (call) => full && call.endsWith('on cuda') && 'deviceMemory');
    const { backend, warnings } = await grid(256);
    assert.deepEqual([backend, warnings], ['cpu', ['A deviceMemory fault. Running on 16 CPU threads.']]);
    await assert.rejects(grid(256, { backend: 'cuda' }), { kind: 'deviceMemory' });
    full = false;
    assert.equal((await grid(256)).backend, 'cuda');
  });

  it('stays off the GPU after a CUDA fault', async () => {
    const { grid, calls } = machine([8], (call) => call.endsWith('on cuda') && 'device');
    assert.equal((await grid(256)).backend, 'cpu');
    assert.match((await grid(256)).reason!, /a device fault/);
    assert.equal(calls.filter((call) => call.endsWith('on cuda')).length, 1);
  });

  it('leaves the GPU when idle, and starts it again when needed', async () => {
    const { grid, calls } = machine([8]);
    await grid(256);
    while (!calls.includes('stopDevice')) await sleep(5);
    assert.equal((await grid(256)).backend, 'cuda');
    assert.equal(calls.filter((call) => call === 'startDevice 0').length, 2);
  });
});
