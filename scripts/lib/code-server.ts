import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { condaEnvironment } from './conda';
import { root, run, which } from './shell';

/** Settings that keep dialogs and side panels from covering the editor. */
const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'extensions.ignoreRecommendations': true,
  'git.openRepositoryInParentFolders': 'never',
};

/** Takes an old release, to try the extension near the floor of its manifest. */
export const oldestVsCode = !!process.env.MESHLENS_OLDEST_VSCODE;

/** The command that runs code-server: conda-forge's, installed on first use, else one on the PATH. */
export function findCodeServer(): string[] {
  const name = oldestVsCode ? 'code-server-oldest' : 'code-server';
  const prefix = condaEnvironment(name, path.join(root, `scripts/${name}.yml`));
  // Its own Node, since the `code-server` wrapper takes whichever is on the PATH.
  if (prefix) return ['bin/node', 'share/code-server/out/node/entry.js'].map((f) => path.join(prefix, f));
  const installed = which('code-server');
  if (installed) return [installed];
  throw new Error('code-server is missing: install it, or micromamba, mamba or conda to have it set up.');
}

/** VS Code in a browser, on loopback, with all of its state under one folder. */
export class CodeServer {
  /** Everything that the server has printed. */
  log = '';
  private readonly command = findCodeServer();
  private readonly env: NodeJS.ProcessEnv;
  private pid?: number;

  constructor(
    readonly home: string,
    settings: Record<string, unknown> = {},
  ) {
    this.command.push('--user-data-dir', path.join(home, 'user'));
    this.command.push('--extensions-dir', path.join(home, 'extensions'));
    this.env = {
      ...process.env,
      VSCODE_IPC_HOOK_CLI: undefined, // else, from VS Code's terminal, it talks to that window
      EXTENSIONS_GALLERY: '{}',
      XDG_CONFIG_HOME: path.join(home, 'config'),
      XDG_DATA_HOME: path.join(home, 'data'),
    };
    mkdirSync(path.join(home, 'user/User'), { recursive: true });
    writeFileSync(this.settingsFile, JSON.stringify({ ...quietSettings, ...settings }, null, 2));
  }

  get settingsFile(): string {
    return path.join(this.home, 'user/User/settings.json');
  }

  install(vsix: string): void {
    const [program, ...args] = this.command;
    run(program, [...args, '--install-extension', vsix, '--force'], {
      env: this.env,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  }

  /** Starts the server, which ends with this process, and returns its address. Port 0 is any free one. */
  async start(options: { password?: string; port?: number; args?: string[] } = {}): Promise<URL> {
    const { password, port = 0, args: more = [] } = options;
    const [program, ...args] = this.command;
    args.push('--bind-addr', `127.0.0.1:${port}`, '--auth', password ? 'password' : 'none');
    args.push('--disable-telemetry', '--disable-update-check', '--disable-getting-started-override');
    const child = spawn(program, [...args, ...more], {
      env: { ...this.env, PASSWORD: password, HASHED_PASSWORD: undefined },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true, // a process group of its own, so that stop() reaches the extension hosts too
    });
    this.pid = child.pid;
    process.once('exit', () => this.stop());

    const listening = new Promise<URL>((resolve) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (text) => {
          this.log += text;
          const address = /listening on (http:\S+)\s/.exec(this.log);
          if (address) resolve(new URL(address[1]));
        });
      }
    });
    const ended = once(child, 'close').then(() => {
      throw new Error(`code-server ended:\n${this.log}`);
    });
    return Promise.race([listening, ended]);
  }

  stop(): void {
    if (this.pid === undefined) return;
    try {
      process.kill(-this.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
    this.pid = undefined;
  }
}
