// Writes what follows from the tables of operations and formats and must stand in a file: the page of commands, and in
// the extension's manifest a command for each step, the agents' tools, and the formats' extensions. With --check, fails
// instead if either is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { FORMATS, MESH_EXTENSIONS } from '../extension/protocol/formats';
import { definitionOf, STEP_NAMES } from '../extension/protocol/steps';
import { ABOUT_ANSWERS, TOOLS } from '../extension/tools';
import { schemaOf } from '../extension/tools/schema';
import { commandsPage } from './lib/manual';
import { main, root } from './lib/shell';

interface Contributions {
  customEditors: { selector: { filenamePattern: string }[] }[];
  menus: Record<string, { submenu?: string; when?: string }[]>;
}

/** A click opens some formats, and the menu is offered for all. */
function listExtensions({ customEditors, menus }: Contributions): void {
  const opened = Object.values(FORMATS).flatMap((format) =>
    format.opensAsText || format.seldomMeshes ? [] : format.extensions,
  );
  customEditors[0].selector = [{ filenamePattern: `*.{${opened.join()}}` }];
  for (const item of Object.values(menus).flat()) {
    if (item.submenu === 'meshlens.menu')
      item.when = item.when?.replace(/\(.*?\)/, `(${MESH_EXTENSIONS.join('|')})`);
  }
}

function manifestText(file: string): string {
  const manifest = JSON.parse(readFileSync(file, 'utf8'));
  const commands: { command: string; title: string; category: string }[] = manifest.contributes.commands;
  for (const name of STEP_NAMES) {
    const command = `meshlens.${name}`;
    if (commands.some((known) => known.command === command)) continue;
    commands.push({ command, title: definitionOf(name).title, category: manifest.displayName });
  }
  listExtensions(manifest.contributes);
  manifest.contributes.languageModelTools = Object.entries(TOOLS).map(([name, tool]) => ({
    name: `${manifest.name}_${name}`,
    displayName: tool.title,
    toolReferenceName: `${manifest.name}_${name}`,
    canBeReferencedInPrompt: true,
    icon: '$(symbol-method)',
    userDescription: `${tool.description.split('. ')[0]}.`,
    modelDescription: `${tool.description} ${ABOUT_ANSWERS}`,
    inputSchema: schemaOf(tool),
  }));
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

main(async (args) => {
  const makers = { 'docs/commands.md': commandsPage, 'package.json': manifestText };
  for (const [name, make] of Object.entries(makers)) {
    const file = path.join(root, name);
    const text = await make(file);
    if (!args.includes('--check')) writeFileSync(file, text);
    else if (readFileSync(file, 'utf8') !== text)
      throw new Error(`${name} is out of date. Run npm run format.`);
  }
});
