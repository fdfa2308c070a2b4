import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { root } from './shell';

/** Packs a built extension as this platform's .vsix, in `folder`, and returns its path. */
export async function writeVsix(folder: string, extension = root): Promise<string> {
  const { name, version } = JSON.parse(readFileSync(path.join(extension, 'package.json'), 'utf8'));
  const target = `${process.platform}-${process.arch}`;
  const packagePath = path.join(folder, `${name}-${target}-${version}.vsix`);
  await createVSIX({
    cwd: extension,
    packagePath,
    target,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
    rewriteRelativeLinks: false,
  });
  return packagePath;
}
