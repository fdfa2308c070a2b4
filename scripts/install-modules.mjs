// Runs `npm ci` unless node_modules already matches the lock file. Plain JavaScript: tsx is not there yet.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const { packages } = read('package-lock.json');
const installed = (name) => {
  const folder = `node_modules/${name}`;
  const manifest = `${folder}/package.json`;
  return existsSync(manifest) && read(manifest).version === packages[folder].version;
};

if (!Object.keys(packages[''].devDependencies).every(installed)) {
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts --loglevel=error', {
    shell: true,
    stdio: 'inherit',
  });
  process.exit(status ?? 1);
}
