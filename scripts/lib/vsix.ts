import { readFileSync } from 'node:fs';
import path from 'node:path';
import { root, run } from './shell';

/** Packs a built extension as this platform's .vsix, in `folder`, and returns its path. */
export function writeVsix(folder: string, extension = root): string {
  const { name, version } = JSON.parse(readFileSync(path.join(extension, 'package.json'), 'utf8'));
  const target = `${process.platform}-${process.arch}`;
  const file = path.join(folder, `${name}-${target}-${version}.vsix`);
  const flags = [
    '--no-dependencies',
    '--allow-missing-repository',
    '--skip-license',
    '--no-rewrite-relative-links',
  ];
  run(
    process.execPath,
    [require.resolve('@vscode/vsce/vsce'), 'package', '--target', target, '--out', file, ...flags],
    {
      cwd: extension,
      stdio: ['ignore', 'ignore', 'inherit'],
    },
  );
  return file;
}
