// What an operation needs and what the machine has, both known before it starts.
import { freemem, totalmem } from 'node:os';

import type { OperationName } from '../protocol/operations';

/** The parameters that change what an operation needs. */
export interface MemoryParams {
  /** The operation that this one runs in turn. */
  operation?: string;
  signedDistance?: boolean;
  maxError?: number;
}

const WITH_BVH = 145;
/** What the search for nearest points adds to the BVH. */
const DISCS = 64;
/**
 * Peaks for a mesh with nothing cached, its own arrays included and chunked work left out, as the benchmark's
 * `memory` suite measures them. An operation that is not listed needs the welded surface at most.
 */
const BYTES_PER_TRIANGLE: Partial<Record<OperationName, number>> = {
  normals: 95,
  normalLayer: 95,
  windingAtPoints: WITH_BVH,
  map: WITH_BVH,
  measure: 190,
  withMaps: WITH_BVH,
  compare: WITH_BVH,
  distanceMap: WITH_BVH,
  alignment: WITH_BVH,
  simplify: 215,
  remesh: 600,
  enhance: 175,
  inspect: 190,
  repair: 200,
  rebuild: 200,
  solidify: 200,
  boolean: 200,
  offset: 200 + DISCS,
  hollow: 540,
  sample: WITH_BVH + DISCS,
  cut: 210,
};
const WITH_SURFACE = 25;
/** Below this, running out part of the way through wastes no time worth saving. */
const WORTH_CHECKING = 2 ** 26;

export function bytesPerTriangle(
  name: string,
  { operation = name, signedDistance, maxError }: MemoryParams,
): number {
  const own =
    BYTES_PER_TRIANGLE[operation as OperationName] ?? (signedDistance ? WITH_BVH + DISCS : WITH_SURFACE);
  return own + (maxError === undefined ? 0 : WITH_BVH);
}

/** 0 for a job that is too small to check. */
export function neededBytes(name: string, params: MemoryParams, triangles: number): number {
  const bytes = triangles * bytesPerTriangle(name, params);
  return bytes < WORTH_CHECKING ? 0 : bytes;
}

/** A container's own count of what is free, and that of macOS, leave out file caches that would give way. */
export function freeHostMemory(): number {
  const machine = process.platform === 'darwin' ? totalmem() / 2 : freemem();
  const container = (process.constrainedMemory() || Infinity) - process.memoryUsage.rss();
  return Math.max(0, Math.min(machine, container));
}
