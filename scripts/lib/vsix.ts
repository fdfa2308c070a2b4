import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { extensionPage } from './extension-page';
import { output, root, run } from './shell';

/** What keeps the native addon out of a package: .vscodeignore without the line that admits it. */
function portableIgnoreFile(): string {
  const file = path.join(root, 'build/universal.vscodeignore');
  writeFileSync(file, readFileSync(path.join(root, '.vscodeignore'), 'utf8').replace('!dist/native/**', ''));
  return file;
}

/** `repository` is the web address at which this commit is published, on GitHub or GitLab. */
function pageFlags(repository: string | undefined): string[] {
  const page = 'build/extension-page.md';
  const readme = readFileSync(path.join(root, 'README.md'), 'utf8');
  writeFileSync(path.join(root, page), extensionPage(readme, Boolean(repository)));
  if (!repository) return ['--readme-path', page];
  const commit = output('git', ['rev-parse', 'HEAD']) ?? 'HEAD';
  const [links, pictures] = ['blob', 'raw'].map((kind) => `${repository}/${kind}/${commit}`);
  return ['--readme-path', page, '--baseContentUrl', links, '--baseImagesUrl', pictures];
}

/** Packs a built extension into `folder`, for this platform or for all, and returns the file's path. */
export function writeVsix(
  folder: string,
  { extension = root, universal = false, repository = process.env.MESHLENS_REPOSITORY } = {},
): string {
  const { name, version } = JSON.parse(readFileSync(path.join(extension, 'package.json'), 'utf8'));
  const target = universal ? 'universal' : `${process.platform}-${process.arch}`;
  const file = path.join(folder, `${name}-${target}-${version}.vsix`);
  mkdirSync(path.join(root, 'build'), { recursive: true });
  const flags = [
    ...(extension === root ? pageFlags(repository) : []),
    ...(universal ? ['--ignoreFile', portableIgnoreFile()] : ['--target', target]),
    '--no-dependencies',
    '--allow-missing-repository',
    '--skip-license',
  ];
  run(process.execPath, [require.resolve('@vscode/vsce/vsce'), 'package', '--out', file, ...flags], {
    cwd: extension,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  return file;
}
