import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root, run } from './shell';

/** What keeps the native addon out of a package: .vscodeignore without the line that admits it. */
function portableIgnoreFile(): string {
  const file = path.join(root, 'build/universal.vscodeignore');
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, readFileSync(path.join(root, '.vscodeignore'), 'utf8').replace('!dist/native/**', ''));
  return file;
}

/** Packs a built extension into `folder`, for this platform or for all, and returns the file's path. */
export function writeVsix(folder: string, { extension = root, universal = false } = {}): string {
  const { name, version } = JSON.parse(readFileSync(path.join(extension, 'package.json'), 'utf8'));
  const target = universal ? 'universal' : `${process.platform}-${process.arch}`;
  const file = path.join(folder, `${name}-${target}-${version}.vsix`);
  const flags = [
    ...(universal ? ['--ignoreFile', portableIgnoreFile()] : ['--target', target]),
    '--no-dependencies',
    '--allow-missing-repository',
    '--skip-license',
    '--no-rewrite-relative-links',
  ];
  run(process.execPath, [require.resolve('@vscode/vsce/vsce'), 'package', '--out', file, ...flags], {
    cwd: extension,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  return file;
}
