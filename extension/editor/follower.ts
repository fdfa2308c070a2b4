// Following files by looking at them again and again. A watcher's events would come sooner, but they end when
// its folder is removed or moved, miss the targets of links, and never come from many network file systems.
import { storeOf } from '../engine/files/git-store';
import type { Source } from '../protocol/errors';
import type { Revision } from '../protocol/operations/files';

/** What a reading depended on, as a text, and the way to get that text as things are now. */
export interface Trail {
  seen: string;
  look(): Promise<string>;
  /** The least time between two looks. */
  milliseconds: number;
  /** It changes all at once, so there is no writer to wait for. */
  atomic?: boolean;
}

/** A look at the disk takes microseconds, and one at Git starts a process. */
export const PACE = { disk: 200, git: 1000 };
/** However many files there are, looking takes no more than this share of the time. */
export const BUSY_SHARE = 0.1;
/** A script that never pauses is still followed. */
const LONGEST_WAIT_MILLISECONDS = 2000;

export function trailOf(sources: Source[], revision?: Revision): Trail {
  return {
    seen: sources.map(({ stamp }) => stamp).join(),
    look: () =>
      storeOf(revision)
        .stamps(sources.map(({ path }) => path))
        .then(String, String),
    milliseconds: revision ? PACE.git : PACE.disk,
  };
}

/** Starts from how things are now. A failure is a state like any other. */
export async function trailFrom(read: () => Promise<unknown>, milliseconds: number): Promise<Trail> {
  const look = () => read().then(String, String);
  return { seen: await look(), look, milliseconds };
}

export function joinTrails(trails: Trail[]): Trail {
  return {
    seen: trails.map(({ seen }) => seen).join(),
    look: async () => (await Promise.all(trails.map((trail) => trail.look()))).join(),
    milliseconds: Math.max(PACE.disk, ...trails.map(({ milliseconds }) => milliseconds)),
    atomic: trails.every(({ atomic }) => atomic),
  };
}

/** Tells of each change to a trail, once the writer has paused. It rests while nobody can see the result. */
export class Follower {
  private trail: Trail | undefined;
  private told = '';
  private active = true;
  private stopLooking = () => {};

  constructor(private readonly onChange: () => void) {}

  /** Without a trail, it stops. */
  follow(trail?: Trail): void {
    this.trail = trail;
    this.told = trail?.seen ?? '';
    this.restart(false);
  }

  setActive(active: boolean): void {
    if (active === this.active) return;
    this.active = active;
    this.restart(true);
  }

  /** For good: a reading that ends later does not start it again. */
  dispose(): void {
    this.setActive(false);
  }

  /** After a rest, a change is probably old, and is told at once. */
  private restart(rested: boolean): void {
    this.stopLooking();
    const { trail } = this;
    if (!trail || !this.active) return;
    let [stopped, previous] = [false, this.told];
    let changingSince = rested ? -Infinity : undefined;
    const look = async () => {
      const started = performance.now();
      const now = await trail.look();
      if (stopped) return;
      const waited = started - (changingSince ??= started);
      const settled =
        now !== this.told && (trail.atomic || now === previous || waited > LONGEST_WAIT_MILLISECONDS);
      previous = now;
      if (settled) this.told = now;
      if (now === this.told) changingSince = undefined;
      const pace = now === this.told ? trail.milliseconds : PACE.disk;
      timer = setTimeout(look, Math.max(pace, (performance.now() - started) / BUSY_SHARE));
      if (settled) this.onChange();
    };
    let timer = setTimeout(look, rested ? 0 : trail.milliseconds);
    this.stopLooking = () => {
      stopped = true;
      clearTimeout(timer);
    };
  }
}
