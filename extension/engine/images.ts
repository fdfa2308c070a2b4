import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';

import { EngineError } from '../protocol/errors';
import type { TextureData } from '../protocol/mesh-data';
import { distFolder } from './load-addon';

/** Four bytes a pixel, in rows from the top down. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

export type DecodedTexture = Pixels & Pick<TextureData, 'wrapU' | 'wrapV' | 'nearest'>;

export type ImageTask = (Pixels & Pick<TextureData, 'mimeType'>) | Pick<TextureData, 'mimeType' | 'bytes'>;

async function inWorker<Result>(workerData: ImageTask, signal: AbortSignal): Promise<Result> {
  const worker = new Worker(join(distFolder, 'images.js'), { workerData, execArgv: [] });
  try {
    return ((await once(worker, 'message', { signal })) as [Result])[0];
  } catch (error) {
    throw signal.aborted ? new EngineError('cancelled', 'cancelled') : error;
  } finally {
    // Nobody is waiting for a fault that comes while it ends.
    void worker.on('error', () => undefined).terminate();
  }
}

/** PNG or JPEG. */
export const decodeImage = ({ mimeType, bytes }: TextureData, signal: AbortSignal): Promise<Pixels> =>
  inWorker({ mimeType, bytes }, signal);

export const encodeImage = (pixels: Pixels, mimeType: string, signal: AbortSignal): Promise<Uint8Array> =>
  inWorker({ ...pixels, mimeType }, signal);

export const dataUrlOf = (png: Uint8Array): string =>
  `data:image/png;base64,${Buffer.from(png).toString('base64')}`;
