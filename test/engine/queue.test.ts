import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

import { TaskQueue } from '../../extension/engine/queue';
import { cancelled } from '../../extension/protocol/errors';

async function untilCancelled(signal: AbortSignal): Promise<never> {
  if (!signal.aborted) await once(signal, 'abort');
  throw cancelled();
}

describe("the engine's queue", () => {
  it('lets a background task give way, and then runs it again', async () => {
    const queue = new TaskQueue(() => undefined);
    const log: string[] = [];
    const background = queue.add(
      async (signal) => {
        if (log.push('background') === 1) await untilCancelled(signal);
        return 'done';
      },
      { background: true },
    );
    await Promise.all([queue.add(() => log.push('first')), queue.add(() => log.push('second'))]);
    assert.equal(await background, 'done');
    assert.deepEqual(log, ['background', 'first', 'second', 'background']);
  });

  for (const [how, pause] of [
    ['keep interrupting it', () => sleep(1)],
    ['never leave the queue empty', () => undefined],
  ] as const) {
    it(`finishes a background task while others ${how}`, async () => {
      const queue = new TaskQueue(() => undefined, 20);
      let [done, served] = [false, 0];
      const keepBusy = async () => {
        for (; !done && served < 1500; served++) await queue.add(() => sleep(1)).then(pause);
      };
      const busy = [keepBusy(), keepBusy()];
      // Counted in the same timers as the interruptions, so that a slow machine changes nothing.
      const long = async (signal: AbortSignal) => {
        for (let step = 0; step < 40; step++)
          if (await sleep(1, signal).then(({ aborted }) => aborted)) throw cancelled();
      };
      await queue.add(long, { background: true });
      done = true;
      assert.ok(served < 1500, 'it ended only when the others did');
      await Promise.all(busy);
    });
  }

  it('cancels a running task and a waiting one, and goes on', async () => {
    const queue = new TaskQueue(() => undefined);
    const [running, waiting] = [new AbortController(), new AbortController()];
    const first = queue.add(untilCancelled, { signal: running.signal, background: true });
    const second = queue.add(() => assert.fail('it ran'), { signal: waiting.signal, background: true });
    waiting.abort();
    await assert.rejects(second, { kind: 'cancelled' });
    running.abort();
    await assert.rejects(first, { kind: 'cancelled' });
    assert.equal(await queue.add(() => 7), 7);
  });
});
