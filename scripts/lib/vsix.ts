import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { name, version } from '../../package.json';
import { root } from './shell';

/** Packs what is in dist/ as this platform's .vsix, in `folder`, and returns its path. */
export async function writeVsix(folder: string): Promise<string> {
  const target = `${process.platform}-${process.arch}`;
  const packagePath = path.join(folder, `${name}-${target}-${version}.vsix`);
  await createVSIX({
    cwd: root,
    packagePath,
    target,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  return packagePath;
}
