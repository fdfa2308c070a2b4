// Decodes or encodes one image, in a thread that can be ended: a large one takes many seconds.
import { parentPort, workerData } from 'node:worker_threads';

import { decode as decodeJpeg, encode as encodeJpeg } from 'jpeg-js';
import { PNG } from 'pngjs';

import type { ImageTask, Pixels } from './images';

const MOST_PIXELS = 2 ** 26;
const PAETH_FILTER = 4;
/** Lower, and the edges between islands ring into them. */
const JPEG_QUALITY = 95;

function decode(mimeType: string, bytes: Uint8Array): Pixels {
  if (mimeType === 'image/jpeg') {
    const limits = { maxResolutionInMP: MOST_PIXELS / 1e6 + 1, maxMemoryUsageInMB: 2048 };
    return decodeJpeg(bytes, { useTArray: true, ...limits });
  }
  if (mimeType !== 'image/png') throw new Error('it is neither PNG nor JPEG');
  const file = Buffer.from(bytes);
  if (file.readUInt32BE(16) * file.readUInt32BE(20) > MOST_PIXELS)
    throw new Error('it is larger than 8192 × 8192');
  return PNG.sync.read(file);
}

function perform(task: ImageTask): Pixels | Uint8Array {
  if ('bytes' in task) {
    const { width, height, data } = decode(task.mimeType, task.bytes);
    return { width, height, data };
  }
  if (task.mimeType === 'image/jpeg') return encodeJpeg(task, JPEG_QUALITY).data;
  const png = Object.assign(new PNG(), task, { data: Buffer.from(task.data) });
  return PNG.sync.write(png, { filterType: PAETH_FILTER });
}

parentPort?.postMessage(perform(workerData as ImageTask));
