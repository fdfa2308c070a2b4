import type { ComputeOptions, Device, Devices } from '../protocol/engine';
import { EngineError, toFailure } from '../protocol/errors';
import { type Addon, callNative } from './addon';
import { GpuWorth } from './gpu-worth';

interface Listing {
  devices: Device[];
  problem: string | null;
}

/** The first in native/cmake/all-gpus.cmake. */
const OLDEST_COMPUTE_CAPABILITY = 6;
/** CUDA's words for a card that the build has no code for. A busy or a full one is worth another try. */
const NO_CODE = /kernel image|PTX/;

/** The user's choice alone, else all by free memory, the most first. */
export function rankDevices(devices: Device[], chosen?: number): Device[] {
  if (chosen !== undefined) return devices.filter((device) => device.index === chosen);
  return [...devices].sort((a, b) => (b.freeMemory ?? b.memory) - (a.freeMemory ?? a.memory));
}

const isUsable = (device: Device) => !device.problem;

/** The choice of a GPU is at fault only where there is another to choose. */
function refusal({ devices, problem }: Listing, chosen?: number): EngineError {
  const hasOther =
    chosen !== undefined && devices.some((device) => device.index !== chosen && isUsable(device));
  const setting = hasOther ? 'device' : 'backend';
  return new EngineError('device', `CUDA was asked for, but cannot be used. ${problem}`, { setting });
}

/** Finds, starts and leaves the GPU. Its methods run inside the engine's queue. */
export class Gpu {
  private started?: number;
  /** Why a card, by its index, will never start. */
  private readonly unfit = new Map<number, string>();
  /** Set once every card is known to be unfit, so that jobs do not ask the driver again. */
  private hopeless?: Listing;
  /** A CUDA fault poisons its process, so the GPU stays off from then on. */
  fault?: string;

  readonly worth: GpuWorth;

  constructor(private readonly addon: Addon) {
    this.worth = new GpuWorth(addon.threads);
  }

  get isStarted(): boolean {
    return this.started !== undefined;
  }

  /** Cheap, as it starts nothing. */
  async mayExist(): Promise<boolean> {
    return this.addon.has('findDriver', 'host') && (await this.call<{ found: boolean }>('findDriver')).found;
  }

  /** Resolves to why no GPU can be used, or to null once one is started. */
  async start(chosen?: number): Promise<string | null> {
    if (this.serves(chosen)) return null;
    return (await this.startBest(this.hopeless ?? (await this.list()), chosen)).problem;
  }

  /** Starts a GPU, or refuses. */
  async require(chosen?: number): Promise<void> {
    if (this.serves(chosen)) return;
    const listing = await this.startBest(this.hopeless ?? (await this.list()), chosen);
    if (listing.problem) throw refusal(listing, chosen);
  }

  /** Where CUDA is asked for and cannot be had, nothing runs, and this refuses as every request does. */
  async describe({ backend, device: chosen, lookOnly }: ComputeOptions): Promise<Devices> {
    let listing = await this.list();
    const foreseen = lookOnly && !this.serves(chosen) && rankDevices(listing.devices, chosen).find(isUsable);
    if (backend === 'cpu') listing.problem = this.addon.whyWasm ?? 'The CPU was chosen.';
    else if (!this.serves(chosen) && !foreseen) listing = await this.startBest(listing, chosen);
    const { devices, problem } = listing;
    if (problem && backend === 'cuda') throw refusal(listing, chosen);
    const used = problem ? undefined : foreseen || devices.find((device) => device.index === this.started);
    const why =
      chosen !== undefined
        ? ', as chosen'
        : devices.filter(isUsable).length > 1
          ? ', which had the most free memory'
          : '';
    return {
      backend: used ? 'cuda' : 'cpu',
      reason: used ? `Running on ${used.name}${why}.` : this.onCpuBecause(problem ?? ''),
      device: used?.index ?? null,
      engine: this.addon.whyWasm ? 'wasm' : 'native',
      threads: this.addon.threads,
      devices,
    };
  }

  onCpuBecause(problem: string): string {
    return `${problem} Running on ${this.addon.threads} CPU thread${this.addon.threads === 1 ? '' : 's'}.`;
  }

  /** Gives back the memory that no buffer uses. */
  async trim(): Promise<void> {
    if (this.isStarted) await this.call('trimDevice');
  }

  async leave(): Promise<void> {
    this.worth.forget();
    if (!this.isStarted) return;
    this.addon.dropCaches('cuda');
    this.started = undefined;
    await this.call('stopDevice');
  }

  private serves(chosen?: number): boolean {
    return !this.fault && this.isStarted && (chosen === undefined || chosen === this.started);
  }

  private async list(): Promise<Listing> {
    if (this.fault) return { devices: [], problem: `${this.fault}.` };
    if (!this.addon.has('listDevices', 'host'))
      return { devices: [], problem: this.addon.whyWasm ?? 'This build has no CUDA back end.' };
    const listing = await this.call<Listing>('listDevices');
    for (const device of listing.devices) {
      const tooOld = Number(device.computeCapability) < OLDEST_COMPUTE_CAPABILITY;
      device.problem = tooOld
        ? `it has compute capability ${device.computeCapability}, and ${OLDEST_COMPUTE_CAPABILITY}.0 or later is needed`
        : (this.unfit.get(device.index) ?? null);
    }
    if (listing.devices.length > 0 && !listing.devices.some(isUsable)) this.hopeless = listing;
    return listing;
  }

  private async startBest({ devices, problem }: Listing, chosen?: number): Promise<Listing> {
    if (problem) return { devices, problem };
    await this.leave();
    const candidates = rankDevices(devices, chosen);
    for (const device of candidates.filter(isUsable)) {
      try {
        await this.call('startDevice', { index: device.index });
        this.started = device.index;
        return { devices, problem: null };
      } catch (error) {
        device.problem = toFailure(error).message;
        if (NO_CODE.test(device.problem)) this.unfit.set(device.index, device.problem);
      }
    }
    const [best] = candidates;
    return {
      devices,
      problem: best
        ? `${best.name} cannot be used (${best.problem}).`
        : `There is no GPU ${chosen}: this machine has ${devices.length}, counted from 0.`,
    };
  }

  private async call<Result>(name: string, params: object = {}): Promise<Result> {
    return (await callNative<Result>(this.addon, { name, params, backend: 'host' })).result;
  }
}
