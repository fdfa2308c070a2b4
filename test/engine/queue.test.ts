import assert from 'node:assert/strict';
import { once } from 'node:events';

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
