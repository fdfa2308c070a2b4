// Recipes as the user saves, picks and copies them. A panel's steps hold whole paths, and a recipe relative ones.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { replaceFile } from '../../engine/files/replace-file';
import { readRecipe } from '../../engine/steps';
import { commandLineOf } from '../../protocol/command-line';
import { at, EngineError, toFailure } from '../../protocol/errors';
import { formatOfName, isTessellated, usualOutput } from '../../protocol/formats';
import { formatRecipe, type Recipe, RECIPE_SUFFIX } from '../../protocol/recipe';
import { suffixOf } from '../../protocol/step-words';
import { withPaths } from '../../protocol/steps';
import { fileName } from '../files';
import { announceSaved, offeredFolder, requireOnDisk, type SaveOrigin } from '../save';
import { tessellationSetting } from '../settings';

const FILTERS = { 'Mesh Lens recipes': ['json'] };
/** More would be no list to choose from, and Browse reaches any. */
const MOST_LISTED = 200;

export const isRecipe = (uri: vscode.Uri) => uri.path.toLowerCase().endsWith(RECIPE_SUFFIX);

const mapPaths = (recipe: Recipe, map: (file: string) => string): Recipe => ({
  ...recipe,
  steps: recipe.steps.map((step) => withPaths(step, map)),
});

/** With forward slashes, which every system reads. */
const relativeTo = (folder: string) => (file: string) =>
  path.relative(folder, file).replaceAll(path.sep, '/');

export async function saveRecipeAs(origin: SaveOrigin, recipe: Recipe): Promise<void> {
  const stem = path.parse(fileName(origin.source)).name;
  const chosen = await vscode.window.showSaveDialog({
    title: 'Save Recipe',
    defaultUri: vscode.Uri.joinPath(offeredFolder(origin), stem + RECIPE_SUFFIX),
    filters: FILTERS,
  });
  if (!chosen) return;
  requireOnDisk(chosen);
  const target = isRecipe(chosen)
    ? chosen
    : chosen.with({ path: chosen.path.replace(/(\.json)?$/i, RECIPE_SUFFIX) });
  // The dialog has only asked about replacing the name that was typed.
  if (target !== chosen && (await vscode.workspace.fs.stat(target).then(Boolean, () => false))) {
    throw new EngineError('usage', `${fileName(target)} exists. To replace it, choose that very name.`);
  }
  const text = formatRecipe(mapPaths(recipe, relativeTo(path.dirname(target.fsPath))));
  await at(fileName(target), () => replaceFile(target.fsPath, (temporary) => writeFile(temporary, text)));
  void announceSaved(target, []);
}

/** Offers the workspace's recipes, or where it has none goes straight to the dialog. */
export async function askForRecipe(title: string, near?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const found = await vscode.workspace.findFiles(`**/*${RECIPE_SUFFIX}`, '**/node_modules/**', MOST_LISTED);
  if (found.length > 0) {
    const items = found
      .map((uri) => ({
        label: fileName(uri),
        description: path.dirname(vscode.workspace.asRelativePath(uri)),
        uri,
      }))
      .map((item) => ({ ...item, description: item.description === '.' ? '' : item.description }))
      .sort((a, b) => a.label.localeCompare(b.label));
    const browse = { label: 'Browse…', alwaysShow: true, uri: undefined };
    const picked = await vscode.window.showQuickPick([...items, browse], {
      title,
      placeHolder: 'Choose a recipe',
    });
    if (picked !== browse) return picked?.uri;
  }
  return (await vscode.window.showOpenDialog({ title, defaultUri: near, filters: FILTERS }))?.[0];
}

export async function openRecipe(uri: vscode.Uri): Promise<Recipe> {
  requireOnDisk(uri);
  const recipe = await at(fileName(uri), () => readRecipe(uri.fsPath));
  return mapPaths(recipe, (file) => path.resolve(path.dirname(uri.fsPath), file));
}

/** Its paths hold where a new terminal starts: in the mesh's workspace folder. Without one, they are whole. */
export async function copyCommandLine(origin: SaveOrigin, recipe: Recipe): Promise<void> {
  const { source } = origin;
  if (source.scheme !== 'file') throw new EngineError('usage', `${fileName(source)} is not a file on disk.`);
  const start = vscode.workspace.getWorkspaceFolder(source)?.uri.fsPath;
  const spell = start ? relativeTo(start) : (file: string) => file;
  const extension = usualOutput(formatOfName(source.path));
  const name = `${path.parse(source.fsPath).name}-${suffixOf(recipe.steps.at(-1))}.${extension}`;
  const output = path.join(offeredFolder(origin).fsPath, name);
  const tessellation = isTessellated(source.path) ? tessellationSetting() : undefined;
  const shell = process.platform === 'win32' && !/bash/i.test(vscode.env.shell) ? 'powershell' : 'posix';
  try {
    await vscode.env.clipboard.writeText(
      commandLineOf({ ...mapPaths(recipe, spell), tessellation }, spell(source.fsPath), spell(output), shell),
    );
  } catch (error) {
    throw new EngineError('usage', `The clipboard refused it: ${toFailure(error).message}`);
  }
  void vscode.window.showInformationMessage('Copied a meshlens command, to paste into a new terminal.');
}
