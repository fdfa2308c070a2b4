import { writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { isSameFile, replaceFile } from '../engine/files/replace-file';
import { isSavedMesh } from '../engine/mesh-files';
import type { RunOptions } from '../protocol/engine';
import { at, EngineError, toFailure } from '../protocol/errors';
import type { HostCalls, Shown } from '../protocol/messages';
import { formatOfName, FORMATS, MAP_EXTENSIONS, usualOutput, WRITABLE_EXTENSIONS } from '../protocol/formats';
import type { Inspection } from '../protocol/operations/inspect';
import { warnOfGltfAxis } from '../protocol/steps';
import { type Verdict, verdictOf } from '../protocol/verdict';
import { either } from '../protocol/words';
import { type CallContext, PANEL_GONE } from './call-server';
import { fileName, folderOf, withoutLinks } from './files';
import type { PanelEngine } from './panel-engine';
import { slicerNotes } from './slicer-notes';

export interface SaveOrigin {
  source: vscode.Uri;
  /** Nothing is offered for saving in here: the sample lives there, and an update would delete it. */
  extensionUri: vscode.Uri;
}

export function offeredFolder({ source, extensionUri }: SaveOrigin): vscode.Uri {
  const bundled = folderOf(source).path === vscode.Uri.joinPath(extensionUri, 'media').path;
  if (source.scheme === 'file' && !bundled) return folderOf(source);
  return vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
}

export function requireOnDisk({ scheme }: vscode.Uri): void {
  if (scheme !== 'file')
    throw new EngineError('usage', 'Choose a folder on the machine where Mesh Lens runs.');
}

/** The first of `extensions` is the one offered. */
async function askWhere(origin: SaveOrigin, title: string, suffix: string, extensions: string[]) {
  const stem = path.parse(fileName(origin.source)).name;
  const target = await vscode.window.showSaveDialog({
    title,
    defaultUri: vscode.Uri.joinPath(offeredFolder(origin), `${stem}${suffix}.${extensions[0]}`),
    filters: Object.fromEntries(extensions.map((extension) => [extension.toUpperCase(), [extension]])),
  });
  if (target) requireOnDisk(target);
  return target;
}

export async function announceSaved(
  target: vscode.Uri,
  warnings: string[],
  sideFiles: string[] = [],
  verdict?: Verdict,
): Promise<void> {
  const names = [fileName(target), ...sideFiles.map((file) => path.basename(file))];
  const saved = `Saved ${new Intl.ListFormat('en-GB').format(names)}.`;
  const found = verdict ? [`As written: ${verdict.text.replace(/^./, (first) => first.toLowerCase())}.`] : [];
  const text = withoutLinks([saved, ...found, ...warnings].join(' '));
  const choice = await (warnings.length > 0 || verdict?.level === 'unsound'
    ? vscode.window.showWarningMessage(text, 'Open')
    : vscode.window.showInformationMessage(text, 'Open'));
  if (!choice) return;
  await vscode.commands.executeCommand(isSavedMesh(target.path) ? 'meshlens.open' : 'vscode.open', target);
}

/** A save goes on when its tab is closed, as a click on another file may do. */
function onlyWhenCancelled(signal: AbortSignal): AbortSignal {
  const controller = new AbortController();
  const follow = () => signal.reason !== PANEL_GONE && controller.abort();
  if (signal.aborted) follow();
  signal.addEventListener('abort', follow);
  return controller.signal;
}

/** The unit that the written coordinates are in, where it is known. */
function unitOfFile(target: vscode.Uri, written: Inspection, { unit, assumedUnit }: Shown): string | null {
  const converted = FORMATS[formatOfName(target.path)!].forSlicers && unit !== assumedUnit;
  return written.unit ?? (converted ? 'millimeter' : unit);
}

async function refuseInputs(target: vscode.Uri, origin: SaveOrigin, alsoRead: string[]): Promise<void> {
  if (await isSameFile(target.fsPath, origin.source.fsPath)) {
    throw new EngineError(
      'usage',
      `${fileName(target)} is the original, which would be lost. Choose another name.`,
    );
  }
  for (const file of alsoRead) {
    if (!(await isSameFile(target.fsPath, file))) continue;
    throw new EngineError(
      'usage',
      `${fileName(target)} is an input, which would be lost. Choose another name.`,
    );
  }
}

export async function saveMeshAs(
  engine: PanelEngine,
  origin: SaveOrigin,
  { mesh, suffix, shown, keepSound }: HostCalls['saveMesh']['params'],
  options: RunOptions & CallContext,
  alsoRead: string[],
): Promise<void> {
  const own = usualOutput(formatOfName(origin.source.path));
  const extensions = WRITABLE_EXTENSIONS.toSorted((a, b) => Number(b === own) - Number(a === own));
  const target = await askWhere(origin, 'Save Result As', `-${suffix}`, extensions);
  if (!target) return;
  await refuseInputs(target, origin, alsoRead);
  options.onProgress?.({ stage: `Saving ${fileName(target)}`, fraction: 0 });
  try {
    const signal = onlyWhenCancelled(options.signal);
    const { warnings, files, inspection } = await at(fileName(target), () =>
      engine.run(
        'save',
        {
          mesh,
          path: target.fsPath,
          unit: shown.assumedUnit,
          assumeUnit: shown.assumedUnit,
          keepSize: true,
          keepSound,
          inspect: true,
        },
        { ...options, signal },
      ),
    );
    const verdict = inspection?.triangles
      ? verdictOf(inspection, unitOfFile(target, inspection, shown))
      : undefined;
    const notes = [
      ...slicerNotes(target.path, shown),
      ...warnOfGltfAxis(origin.source.path, shown, target.path),
    ];
    void announceSaved(target, [...warnings, ...notes], files.slice(1), verdict);
  } catch (error) {
    // The panel no longer listens.
    if (options.signal.aborted)
      void vscode.window.showWarningMessage(withoutLinks(`Nothing was saved. ${toFailure(error).message}`));
    throw error;
  }
}

export async function saveDeviationAs(
  engine: PanelEngine,
  origin: SaveOrigin,
  { mesh, other, source, reach, tolerance }: HostCalls['saveDeviation']['params'],
  options: RunOptions & CallContext,
  alsoRead: string[],
): Promise<void> {
  const target = await askWhere(origin, 'Save Deviation Map', '-deviation', MAP_EXTENSIONS);
  if (!target) return;
  if (!MAP_EXTENSIONS.includes(formatOfName(target.path) ?? ''))
    throw new EngineError(
      'usage',
      `Only some formats hold the distances. Choose a name that ends in ${either(MAP_EXTENSIONS.map((end) => `.${end}`))}.`,
    );
  await refuseInputs(
    target,
    origin,
    source.kind === 'file' ? [...alsoRead, vscode.Uri.parse(source.uri).fsPath] : alsoRead,
  );
  const params = {
    mesh,
    other,
    oneWay: true,
    ignoreUnits: true,
    map: true,
    mapReach: reach,
    tolerance: tolerance ?? undefined,
  };
  const map = (await engine.run('compare', params, options)).mesh!.id;
  try {
    const saving = () => engine.run('save', { mesh: map, path: target.fsPath }, options);
    void announceSaved(target, (await at(fileName(target), saving)).warnings);
  } finally {
    engine.release(map);
  }
}

export async function saveScreenshotAs(origin: SaveOrigin, png: Uint8Array): Promise<void> {
  const target = await askWhere(origin, 'Save Screenshot', '-screenshot', ['png']);
  if (!target) return;
  await at(fileName(target), () => replaceFile(target.fsPath, (temporary) => writeFile(temporary, png)));
  void announceSaved(target, []);
}
