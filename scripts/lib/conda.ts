import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { run, userCache, which } from './shell';

/**
 * The folder of the conda environment that `file` describes, created on first use; undefined where it is
 * not there yet and no conda client is on the PATH. `platform` is conda's name for another one than this machine's.
 */
export function condaEnvironment(name: string, file: string, platform?: string): string | undefined {
  const hash = createHash('sha256').update(readFileSync(file)).digest('hex').slice(0, 12);
  const link = path.join(userCache, `${name}-${hash}`);
  if (existsSync(link)) return realpathSync(link);

  const client = which('micromamba', 'mamba', 'conda');
  if (!client) return undefined;
  console.log(`Installing ${name} from conda-forge into ${userCache} (once)`);
  mkdirSync(userCache, { recursive: true });

  // An environment cannot be moved, so each set-up fills its own folder and the first to finish links it.
  const prefix = `${link}.${randomBytes(3).toString('hex')}`;
  try {
    const env = { ...process.env, ...(platform && { CONDA_SUBDIR: platform }) };
    run(client, ['env', 'create', '--yes', '--quiet', '--prefix', prefix, '--file', file], { env });
    if (!existsSync(link)) rmSync(link, { force: true }); // a link whose folder was deleted
    symlinkSync(prefix, link);
  } catch (error) {
    rmSync(prefix, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
  return realpathSync(link);
}
