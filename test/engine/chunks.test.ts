import assert from 'node:assert/strict';

import fc from 'fast-check';

import { engine } from '../support/engine';

const GiB = 2 ** 30;

describe('the chunk planner', () => {
  it('covers every item with even chunks that fit, on small and odd devices', async () => {
    const requests = fc.record({
      items: fc.integer({ min: 1, max: 5000 }),
      bytesPerItem: fc.integer({ min: 1, max: 300 }),
      fixedBytes: fc.nat(3000),
      overlap: fc.nat(3),
      mostItems: fc.integer({ min: 4, max: 7000 }),
      freeBytes: fc.nat(60_000),
    });
    const property = fc.asyncProperty(requests, async (request) => {
      const { items, bytesPerItem, fixedBytes, overlap, mostItems, freeBytes } = request;
      const plan = await engine.run('planChunks', request).catch((error: Error) => error);
      if (plan instanceof Error) {
        assert.match(plan.message, /needs at least .* and has/);
        return assert.ok(fixedBytes + Math.min(items, overlap + 1) * bytesPerItem > 0.6 * freeBytes - 4);
      }
      const { budget, firsts, counts } = plan;
      assert.ok(budget <= 0.8 * freeBytes);
      assert.equal(firsts[0], 0);
      assert.equal(firsts.at(-1)! + counts.at(-1)!, items);
      counts.forEach((count, i) => {
        assert.ok(fixedBytes + count * bytesPerItem <= budget && count <= mostItems);
        if (i === 0) return;
        assert.equal(firsts[i], firsts[i - 1] + counts[i - 1] - overlap);
        assert.ok(count > overlap, 'no chunk lies inside the overlap');
        assert.ok(counts[0] - count < counts.length);
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  it('gives a small GPU, or one that drives a display, shorter launches', async () => {
    const largest = async (device: object) => {
      const request = { items: 6400, bytesPerItem: 1, mostItems: 640, freeBytes: GiB, ...device };
      return (await engine.run('planChunks', request)).counts[0];
    };
    assert.equal(await largest({ multiprocessors: 170 }), 640);
    assert.equal(await largest({ multiprocessors: 5 }), 25);
    assert.equal(await largest({ multiprocessors: 16, watchdog: true }), 40);
    assert.equal(await largest({ multiprocessors: 1, watchdog: true, mostItems: 3 }), 1);
  });

  it('counts past 2³²', async () => {
    const { firsts, counts } = await engine.run(
      'planChunks',
      { items: 2 ** 33 + 5, bytesPerItem: 4, freeBytes: 80 * GiB },
      { memoryLimit: GiB },
    );
    assert.equal(counts.length, 33);
    assert.equal(firsts[32] + counts[32], 2 ** 33 + 5);
  });

  it("takes the smaller of the user's limit and the device's memory", async () => {
    const request = { items: 1, bytesPerItem: 1, freeBytes: GiB };
    assert.equal((await engine.run('planChunks', request, { memoryLimit: 1000 })).budget, 1000);
    assert.ok((await engine.run('planChunks', request, { memoryLimit: 9 * GiB })).budget < 0.8 * GiB);
  });

  it('refuses, rather than doing nothing, when the fixed part alone is too large', async () => {
    const request = { items: 10, bytesPerItem: 1, fixedBytes: 2 * GiB, freeBytes: GiB };
    await assert.rejects(engine.run('planChunks', request), /needs at least 2.0 GiB .* has 768.0 MiB/);
  });

  it('halves a chunk that runs out of memory, and gives up below one item', async () => {
    const request = { items: 100, bytesPerItem: 1, freeBytes: GiB };
    assert.deepEqual(
      [...(await engine.run('planChunks', { ...request, failAbove: 30 })).counts],
      [25, 25, 25, 25],
    );
    await assert.rejects(engine.run('planChunks', { ...request, failAbove: 0 }), /out of memory/);
  });
});
