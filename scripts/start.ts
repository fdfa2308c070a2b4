// Opens VS Code with the extension, on the sample or on a given file or folder.
import { randomBytes } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CodeServer } from './lib/code-server';
import { main, root, run, which } from './lib/shell';
import { writeVsix } from './lib/vsix';
import { samplePath } from './sample/write';

const home = path.join(root, 'build/start');
const hasDisplay =
  process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);

/** A copy, so that results saved beside it stay out of media/. */
function sampleCopy(): string {
  const file = path.join(home, 'sample', path.basename(samplePath));
  mkdirSync(path.dirname(file), { recursive: true });
  copyFileSync(samplePath, file);
  return file;
}

/**
 * An extension that does nothing but open `file` in Mesh Lens. A file named on VS Code's own command line
 * opens before the extensions are known, so as text.
 */
function writeOpener(file: string | undefined): string {
  const folder = path.join(home, 'opener');
  mkdirSync(folder, { recursive: true });
  const manifest = {
    name: 'opener',
    publisher: 'meshlens',
    version: '0.0.0',
    engines: { vscode: '^1.90.0' },
    main: 'main.js',
    files: ['main.js'],
    activationEvents: ['onStartupFinished'],
    capabilities: { untrustedWorkspaces: { supported: true } },
  };
  const open = `const { commands, Uri } = require('vscode');
exports.activate = () => commands.executeCommand('meshlens.open', Uri.file(${JSON.stringify(file)}));`;
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify(manifest));
  writeFileSync(path.join(folder, 'main.js'), file ? open : '');
  return folder;
}

function desktopVsCode(): string | undefined {
  const onMac = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';
  const code = which('code', 'code-insiders', 'codium') ?? (existsSync(onMac) ? onMac : undefined);
  // In a remote window's terminal, `code` only forwards files to that window.
  return hasDisplay && code && !realpathSync(code).includes('remote-cli') ? code : undefined;
}

async function serve(folder: string, opener: string, trusted: boolean): Promise<void> {
  const server = new CodeServer(path.join(home, 'profile'));
  server.install(writeVsix(home));
  server.install(writeVsix(home, { extension: opener }));
  const password = process.env.PASSWORD ?? randomBytes(12).toString('base64url');
  const args = [...(hasDisplay ? ['--open'] : []), '--ignore-last-opened', folder];
  if (trusted) args.unshift('--disable-workspace-trust');
  const address = await server.start({ password, port: Number(process.env.PORT ?? 0), args });
  console.log(`\nMesh Lens is running in VS Code for the browser. Ctrl-C stops it.\n`);
  console.log(`  Address:  ${address}\n  Password: ${password}\n`);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));
}

main(async ([given]) => {
  // npm runs scripts in the checkout, and keeps the user's own folder in INIT_CWD.
  const target = given ? path.resolve(process.env.INIT_CWD ?? '.', given) : sampleCopy();
  if (!existsSync(target)) throw new Error(`${target}: no such file or folder`);
  const file = statSync(target).isDirectory() ? undefined : target;
  const folder = file ? path.dirname(file) : target;
  const opener = writeOpener(file);

  const code = desktopVsCode();
  if (!code) return serve(folder, opener, !given);
  run(code, ['--new-window', ...[root, opener].map((e) => `--extensionDevelopmentPath=${e}`), folder]);
});
