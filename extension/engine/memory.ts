// What an operation needs and what the machine has, both known before it starts.
import { freemem, totalmem } from 'node:os';

import type { OperationName } from '../protocol/operations';

/**
 * The peak for a mesh with nothing cached, its own arrays included and chunked work left out. The benchmark
 * checks these. An operation that is not listed needs the welded surface and little more.
 */
const BYTES_PER_TRIANGLE: Partial<Record<OperationName, number>> = {
  normals: 80,
  windingAtPoints: 150,
  simplify: 150,
  inspect: 200,
};
const SURFACE_BYTES_PER_TRIANGLE = 30;
/** Below this, running out part of the way through wastes no time worth saving. */
const WORTH_CHECKING = 2 ** 26;

/** 0 for a job that is too small to check. */
export function neededBytes(name: string, triangles: number): number {
  const bytes = triangles * (BYTES_PER_TRIANGLE[name as OperationName] ?? SURFACE_BYTES_PER_TRIANGLE);
  return bytes < WORTH_CHECKING ? 0 : bytes;
}

/** A container's own count of what is free, and that of macOS, leave out file caches that would give way. */
export function freeHostMemory(): number {
  const machine = process.platform === 'darwin' ? totalmem() / 2 : freemem();
  const container = (process.constrainedMemory() || Infinity) - process.memoryUsage.rss();
  return Math.max(0, Math.min(machine, container));
}
