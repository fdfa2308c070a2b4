// Writes what follows from the table of operations and must stand in a file: the manual's page of commands, and in
// the extension's manifest a command for each step and the agents' tools. With --check, fails instead if either is
// out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { definitionOf, STEP_NAMES } from '../extension/protocol/steps';
import { ABOUT_ANSWERS, TOOLS } from '../extension/tools';
import { schemaOf } from '../extension/tools/schema';
import { commandsPage } from './lib/manual';
import { main, root } from './lib/shell';

function manifestText(file: string): string {
  const manifest = JSON.parse(readFileSync(file, 'utf8'));
  const commands: { command: string; title: string; category: string }[] = manifest.contributes.commands;
  for (const name of STEP_NAMES) {
    const command = `meshlens.${name}`;
    if (commands.some((known) => known.command === command)) continue;
    commands.push({ command, title: definitionOf(name).title, category: manifest.displayName });
  }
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
