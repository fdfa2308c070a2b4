// A process that is killed cannot clear up. So a temporary name says which process made it, and a later one
// removes what it can prove to be abandoned: made on this machine, by a process that has ended.
import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';

const TEMPORARY_NAME = /^\.meshlens-([\da-f]{12})-(\d+)-[\da-f]{12}\.tmp$/;
/** Listing a folder before each of a batch's thousands of writes would take longer than they do. */
const LOOK_AGAIN_MILLISECONDS = 60_000;

function orNothing(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

let ownMachine: string | undefined;

/** Stands for the place where our process ids hold. WSL and containers may bear their host's name. */
function machine(): string {
  const marks = () => [
    process.platform,
    hostname(),
    orNothing(() => readFileSync('/etc/machine-id', 'utf8')),
    orNothing(() => readlinkSync('/proc/self/ns/pid')),
  ];
  return (ownMachine ??= createHash('sha256').update(marks().join('\n')).digest('hex').slice(0, 12));
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0); // Signal 0 only asks.
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH'; // Another user's process gives EPERM.
  }
}

const lastLooks = new Map<string, number>();

/** Never fails: what cannot be removed stays. */
export async function removeAbandoned(folder: string): Promise<void> {
  if (Date.now() - (lastLooks.get(folder) ?? 0) < LOOK_AGAIN_MILLISECONDS) return;
  lastLooks.set(folder, Date.now());
  for (const name of await readdir(folder).catch(() => [])) {
    const [, maker, pid] = TEMPORARY_NAME.exec(name) ?? [];
    if (maker === machine() && hasEnded(Number(pid)))
      await rm(path.join(folder, name), { recursive: true }).catch(() => {});
  }
}

/** A new name for a temporary file or folder in `folder`, which is first rid of abandoned ones. */
export async function temporaryPathIn(folder: string): Promise<string> {
  await removeAbandoned(folder);
  return path.join(folder, `.meshlens-${machine()}-${process.pid}-${randomBytes(6).toString('hex')}.tmp`);
}
