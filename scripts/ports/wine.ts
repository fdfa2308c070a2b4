import { existsSync, renameSync } from 'node:fs';
import path from 'node:path';
import { condaEnvironment } from '../lib/conda';
import { run, userCache } from '../lib/shell';
import { type Port, requirePrograms } from './port';

/** Each start of the command line takes a second, so only its tests of paths are here. */
const usual = ['test/engine', 'test/io', 'test/wasm', 'test/cli/paths.test.ts'];

/** Windows' own Node under wine. The checkout is on drive Z:, and temporary files are on C:. */
export function wine(): Port {
  requirePrograms('wine wine64', 'wine', 'wineserver');
  const node = condaEnvironment('windows-node', path.join(__dirname, 'windows-node.yml'), 'win-64');
  if (!node) throw new Error("Windows' Node needs micromamba, mamba or conda on the PATH.");
  const prefix = path.join(userCache, 'wine');
  const env = {
    ...process.env,
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree=;mshtml=', // or it would offer to download .NET and a browser
    LC_ALL: 'C.UTF-8', // how it reads the names of files
    // The judges are Linux programs, so the tests that need them are skipped.
    MESHLENS_JUDGES: undefined,
    XDG_CACHE_HOME: undefined,
    CI: undefined,
  };
  if (!existsSync(prefix)) {
    const fresh = { env: { ...env, WINEPREFIX: `${prefix}.part` } };
    run('wine', ['winecfg', '-v', 'win10'], fresh); // Node refuses to start on anything older.
    run('wineserver', ['--wait'], fresh);
    renameSync(`${prefix}.part`, prefix);
  }
  return { command: ['wine', path.join(node, 'node.exe')], env, usual };
}
