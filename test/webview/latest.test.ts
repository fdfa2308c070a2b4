import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Latest, type Turn } from '../../webview/state/latest';

/** Tasks that run until they are aborted, and the turns that they got. */
function endless(patience: number) {
  const latest = new Latest(patience);
  const turns = new Map<string, Turn>();
  const request = (name: string) =>
    latest.request(async (turn) => {
      turns.set(name, turn);
      await once(turn.signal, 'abort');
    });
  return { latest, turns, request };
}

describe('requests from a moving slider', () => {
  it('wait until the running one has shown something, and then only the last runs', async () => {
    const { latest, turns, request } = endless(60_000);
    ['first', 'second', 'third'].forEach(request);
    await setImmediate();
    assert.equal(turns.get('first').signal.aborted, false);
    turns.get('first').shown();
    await setImmediate();
    assert.deepEqual([...turns.keys()], ['first', 'third']);
    latest.cancel();
  });

  it('stop waiting for one that has had its time', async () => {
    const { latest, turns, request } = endless(1);
    ['first', 'second'].forEach(request);
    await once(turns.get('first').signal, 'abort');
    await setImmediate();
    assert.deepEqual([...turns.keys()], ['first', 'second']);
    latest.cancel();
  });

  it('are all dropped by cancelling', async () => {
    const { latest, turns, request } = endless(60_000);
    ['first', 'second'].forEach(request);
    latest.cancel();
    await setImmediate();
    assert.deepEqual([...turns.keys()], ['first']);
    assert.ok(turns.get('first').signal.aborted);
  });
});
