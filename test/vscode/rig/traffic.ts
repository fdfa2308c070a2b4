import type { HostMessage } from '../../../extension/protocol/messages';
import type { Panel } from './panel';

/** Returns what lists the bytes, before compression, of each result that the panel has received since. */
export async function watchTraffic({ canvas }: Panel) {
  const results = await canvas.evaluateHandle(() => {
    const sizes: number[] = [];
    addEventListener('message', ({ data }: MessageEvent<HostMessage>) => {
      if (data.type === 'result') sizes.push(JSON.stringify(data).length + data.byteLength);
    });
    return sizes;
  });
  return () => results.jsonValue();
}
