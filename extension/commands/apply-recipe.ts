// A recipe run on a folder or on a selection, from the Explorer.
import path from 'node:path';
import * as vscode from 'vscode';
import { fileName, folderOf, withoutLinks } from '../editor/files';
import type { Services } from '../editor/preview';
import { sideFileRoots } from '../editor/reading';
import { computeOptions, panelSettings } from '../editor/settings';
import { askForRecipe, isRecipe, openRecipe } from '../editor/steps/recipe-files';
import { isMeshFile } from '../engine/mesh-files';
import { findInputs, type Job, planJobs } from '../engine/outputs';
import { applySteps, makeReady, type ReadyStep } from '../engine/steps';
import { toFailure } from '../protocol/errors';
import { formatOfName, usualOutput, WRITABLE_EXTENSIONS } from '../protocol/formats';
import { RECIPE_SUFFIX } from '../protocol/recipe';
import { verdictOf } from '../protocol/verdict';
import { counted } from '../protocol/words';
import { askForFolder, commonFolder, isFolder, showReport } from './inspect';
import { type Batch, summaryOf } from './batch-summary';

const TITLE = 'Apply Recipe';

const isWritable = (file: string) => WRITABLE_EXTENSIONS.some((format) => format === formatOfName(file));

/** Beside a folder, so that its results are never taken for its meshes. A workspace's own folder has no beside. */
async function offerFor(
  selection: vscode.Uri[],
  recipe: vscode.Uri,
): Promise<{ base: string; pattern: string }> {
  const name = fileName(recipe)
    .replace(RECIPE_SUFFIX, '')
    .replace(/\.json$/i, '');
  const formats = (await findInputs(selection.map(({ fsPath }) => fsPath))).map(({ file }) =>
    usualOutput(formatOfName(file)),
  );
  const countOf = (format: string) => formats.filter((other) => other === format).length;
  const [commonest] = WRITABLE_EXTENSIONS.toSorted((a, b) => countOf(b) - countOf(a));
  const folder = await commonFolder(selection);
  const beside = folder.path === selection[0].path && vscode.workspace.getWorkspaceFolder(folderOf(folder));
  return {
    base: (beside ? folderOf(folder) : folder).fsPath,
    pattern: `${beside ? `${fileName(folder)}-` : ''}${name}/{path}.${commonest}`,
  };
}

/** The box says what is wrong with a pattern while it is typed, such as an output that would replace an input. */
async function askForJobs(selection: vscode.Uri[], recipe: vscode.Uri, alsoRead: string[]): Promise<Job[]> {
  const { base, pattern: offered } = await offerFor(selection, recipe);
  const plan = async (pattern: string) => {
    if (!isWritable(pattern)) throw new Error(`End it in one of .${WRITABLE_EXTENSIONS.join(', .')}`);
    const inputs = selection.map(({ fsPath }) => fsPath);
    const jobs = await planJobs(inputs, path.resolve(base, pattern), { alsoRead });
    return jobs.map((job) => ({ ...job, makeFolder: true }));
  };
  const pattern = await vscode.window.showInputBox({
    title: `${TITLE}: Where to Save`,
    prompt: withoutLinks(
      `In ${path.basename(base)}. {name} is each file's name, and {path} also has its subfolders.`,
    ),
    value: offered,
    valueSelection: [0, offered.indexOf('/')],
    ignoreFocusOut: true,
    validateInput: (text) =>
      plan(text.trim()).then(
        () => undefined,
        (error) => withoutLinks(toFailure(error).message.replaceAll(base + path.sep, '')),
      ),
  });
  const jobs = pattern ? await plan(pattern.trim()) : [];

  const existing = jobs.filter(({ exists }) => exists).length;
  if (existing === 0) return jobs;
  const choices = [{ label: 'Replace', description: counted(existing, ['existing file']), jobs }];
  if (existing < jobs.length) {
    const rest = jobs.filter(({ exists }) => !exists);
    choices.unshift({
      label: 'Skip',
      description: `and do the other ${counted(rest.length, ['file'])}`,
      jobs: rest,
    });
  }
  const title = `${TITLE}: ${existing} of the ${counted(jobs.length, ['result'])} ${existing > 1 ? 'are' : 'is'} there already`;
  return (await vscode.window.showQuickPick(choices, { title, ignoreFocusOut: true }))?.jobs ?? [];
}

/** A file that fails does not stop the rest. */
function runJobs(
  name: string,
  jobs: Job[],
  steps: ReadyStep[],
  assumeUnit: string | undefined,
  { engine, log }: Services,
) {
  const notification = {
    location: vscode.ProgressLocation.Notification,
    title: withoutLinks(name),
    cancellable: true,
  };
  const compute = computeOptions();
  return vscode.window.withProgress(notification, async (progress, token): Promise<Batch> => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    const batch: Batch = { total: jobs.length, written: [], failed: [], unsound: 0, warned: 0 };
    for (const [index, job] of jobs.entries()) {
      const input = vscode.Uri.file(job.input);
      const label = vscode.workspace.asRelativePath(input);
      progress.report({ message: withoutLinks(`${index + 1} of ${jobs.length}, ${fileName(input)}`) });
      try {
        const reading = {
          assumeUnit: assumeUnit ?? panelSettings(input).assumedUnit ?? undefined,
          sideFileRoots: sideFileRoots(input),
        };
        const options = { ...compute, signal: controller.signal };
        const { after, warnings } = await applySteps(engine, steps, job, reading, options);
        const verdict = after && verdictOf(after);
        batch.written.push(job.output);
        if (verdict?.level === 'unsound') batch.unsound++;
        if (warnings.length > 0) batch.warned++;
        log.info(`${label} → ${vscode.workspace.asRelativePath(job.output)}: ${verdict?.text ?? 'saved'}`);
        for (const warning of warnings) log.warn(`${label}: ${warning}`);
      } catch (error) {
        if (controller.signal.aborted) break;
        batch.failed.push({ name: label, cause: toFailure(error).message });
        log.error(`${label}: ${toFailure(error).message}`);
      }
      progress.report({ increment: 100 / jobs.length });
    }
    return batch;
  });
}

/** What the selection lacks, a recipe or meshes, is asked for. */
export async function applyRecipe(selected: vscode.Uri[], services: Services): Promise<void> {
  const areFolders = await Promise.all(selected.map(isFolder));
  const meshes = selected.filter((uri, index) => areFolders[index] || isMeshFile(uri.path));
  const selection = meshes.length > 0 ? meshes : await askForFolder(`${TITLE} to Every Mesh in a Folder`);
  if (selection.length === 0) return;
  if (selection.some(({ scheme }) => scheme !== 'file')) throw new Error('a recipe needs files on disk.');
  const recipes = selected.filter(isRecipe);
  const file = recipes.length === 1 ? recipes[0] : await askForRecipe(TITLE, folderOf(selection[0]));
  if (!file) return;

  const recipe = await openRecipe(file);
  const surroundings = { folder: path.dirname(file.fsPath), sideFileRoots: sideFileRoots(file) };
  const steps = await Promise.all(recipe.steps.map((step) => makeReady(step, surroundings)));
  const jobs = await askForJobs(
    selection,
    file,
    steps.flatMap(({ files }) => files),
  );
  if (jobs.length === 0) return;

  const batch = await runJobs(fileName(file), jobs, steps, recipe.assumeUnit, services);
  const text = withoutLinks(`${fileName(file)}: ${summaryOf(batch)}`);
  const actions = ['Show Details', ...(batch.written.length > 1 ? ['Inspect Results'] : [])];
  const show =
    batch.written.length < batch.total
      ? vscode.window.showWarningMessage
      : vscode.window.showInformationMessage;
  void show(text, ...actions).then((choice) => {
    if (choice === 'Show Details') services.log.show();
    else if (choice)
      return showReport(
        batch.written.map((output) => vscode.Uri.file(output)),
        services,
      );
  });
}
