// Writes the manual's page of commands. With --check, fails instead if the page is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { commandsPage } from './lib/manual';
import { main, root } from './lib/shell';

main(async (args) => {
  const file = path.join(root, 'docs/commands.md');
  const page = await commandsPage(file);
  if (!args.includes('--check')) writeFileSync(file, page);
  else if (readFileSync(file, 'utf8') !== page)
    throw new Error('docs/commands.md is out of date. Run npm run format.');
});
