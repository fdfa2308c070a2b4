// Desktop VS Code, which @vscode/test-electron downloads.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../../scripts/lib/shell';

interface Run {
  /** The bundle of the suites. */
  tests: string;
  /** An extension without content, since VS Code runs tests only beside one that is under development. */
  emptyExtension: string;
  workspace: string;
  /** For VS Code's own state. */
  home: string;
}

/** Tries the package that MESHLENS_VSIX names, and else the checkout as it was last built. */
export async function runInDesktop({ tests, emptyExtension, workspace, home }: Run) {
  const { downloadAndUnzipVSCode, runTests, runVSCodeCommand } = await import('@vscode/test-electron');
  const download = { cachePath: path.join(root, 'build/vscode') };
  const profile = [
    `--user-data-dir=${path.join(home, 'user')}`,
    `--extensions-dir=${path.join(home, 'extensions')}`,
  ];
  const program = await downloadAndUnzipVSCode(download);
  const vsix = process.env.MESHLENS_VSIX;
  if (vsix) await runVSCodeCommand([...profile, '--install-extension', path.resolve(vsix)], download);
  await runTests({
    // macOS' program has a new name, which the library knows only in versions that need Node 22.
    vscodeExecutablePath: existsSync(program) ? program : path.join(path.dirname(program), 'Code'),
    extensionDevelopmentPath: vsix ? emptyExtension : root,
    extensionTestsPath: tests,
    // WebGL in software, for machines without a GPU.
    launchArgs: [workspace, ...profile, '--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  });
}
