// Runs a job of docs/jobs.md with the very commands that the page gives, so that the page cannot go stale.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, Shell } from '../cli/support';

/** The commands in the `sh` blocks under a heading, without comments. */
export function commandsOf(job: string): string[] {
  const sections = readFileSync('docs/jobs.md', 'utf8').split(/^## /m);
  const section = sections.find((text) => text.startsWith(`${job}\n`));
  assert.ok(section, `docs/jobs.md has no heading "${job}"`);
  const commands = [...section.matchAll(/^```sh\n(.*?)^```/gms)]
    .flatMap(([, block]) => block.replaceAll('\\\n', '').split('\n'))
    .map((line) => line.replace(/(^|\s)#.*/, '').trim())
    .filter(Boolean);
  assert.ok(commands.length > 0, `"${job}" has no commands`);
  return commands;
}

/** A new folder with copies of files or folders, each under the name that the page gives it. */
export function folderWith(files: Record<string, string>): Shell {
  const shell = new Shell();
  for (const [name, source] of Object.entries(files))
    cpSync(source, join(shell.folder, name), { recursive: true, dereference: true });
  return shell;
}

/** Each command must end with one of `statuses`. Returns, for each, its JSON answers: one for each input. */
export function runJob(job: string, shell: Shell, statuses = [0]) {
  return commandsOf(job).map((command) => {
    const script = `meshlens() { "$NODE" "$CLI" "$@" --json; }; ${command}`;
    const { status, stdout, stderr } = spawnSync('bash', ['-c', script], {
      cwd: shell.folder,
      env: { ...process.env, NODE: process.execPath, CLI },
      encoding: 'utf8',
    });
    assert.ok(statuses.includes(status), `${command}\nended with ${status}: ${stderr}`);
    return stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  });
}
