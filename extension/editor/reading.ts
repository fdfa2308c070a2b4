// Reading a mesh for a panel, from the disk, from Git or from another file system, and noting what it came from.
import path from 'node:path';
import * as vscode from 'vscode';
import { realPathOf, statIfThere } from '../engine/files/reach';
import { DiskStore } from '../engine/files/store';
import { findGit, type GitOptions } from '../engine/git';
import type { RunOptions } from '../protocol/engine';
import { EngineError, type Source, toFailure } from '../protocol/errors';
import type { OpenedFile } from '../protocol/messages';
import type { Params } from '../protocol/operations';
import type { Variable } from '../variables/variable';
import { fileName, folderOf } from './files';
import { type Follower, joinTrails, PACE, type Trail, trailFrom, trailOf } from './follower';
import type { PanelEngine } from './panel-engine';
import { commitOf, locate, locateCommitted, type Located } from './revision';
import { lacksFinalLineEnd, writerToWaitFor, writesTo } from './writers';

/** In an untrusted workspace, a mesh may name side files only in its own folder or the workspace. */
export function sideFileRoots(uri: vscode.Uri): string[] | undefined {
  if (vscode.workspace.isTrusted) return undefined;
  const folders = vscode.workspace.workspaceFolders?.map((folder) => folder.uri) ?? [];
  return [folderOf(uri), ...folders].filter(({ scheme }) => scheme === 'file').map((folder) => folder.fsPath);
}

/** What a side of a Source Control diff shows. Its query is the Git extension's. */
export function gitSideOf({ scheme, query }: vscode.Uri): { path: string; ref: string } | undefined {
  return scheme === 'git' ? JSON.parse(query) : undefined;
}

/** The Git extension also finds a Git that is not on the PATH. */
async function gitProgram(): Promise<string> {
  const extension = vscode.extensions.getExtension('vscode.git');
  if (extension?.isActive && extension.exports.enabled) return extension.exports.getAPI(1).git.path;
  return findGit(vscode.workspace.getConfiguration('git').get<string | string[] | null>('path'));
}

async function gitOptions(): Promise<GitOptions> {
  // A repository's configuration can name programs for Git to run.
  if (!vscode.workspace.isTrusted)
    throw new EngineError('usage', 'is read with Git, which needs a trusted workspace.');
  return { git: await gitProgram() };
}

/** One reading of one mesh. Whether it succeeds or fails, it leaves the trail of what decided that. */
class Reading {
  readonly trails: Trail[] = [];

  constructor(
    private readonly engine: PanelEngine,
    private readonly options: RunOptions,
  ) {}

  async fromDisk(uri: vscode.Uri): Promise<OpenedFile> {
    const file = uri.fsPath;
    this.trails.push(await trailFrom(() => new DiskStore().stamps([file]), PACE.disk));
    const writer = await writerToWaitFor(file);
    if (writer) {
      const look = async () => `${writesTo(writer.descriptor, writer.file)}`;
      this.trails.push({ seen: 'true', look, milliseconds: PACE.disk });
    }
    const size = (await statIfThere(file))?.size;
    if (size === undefined) throw new EngineError('input', 'does not exist. Was it moved or deleted?');
    const isObj = /\.obj$/i.test(file);
    const endsMidLine = isObj && (await lacksFinalLineEnd(file, size).catch(() => false));
    const { opened } = await this.open({ path: file, sideFileRoots: sideFileRoots(uri), countUnused: isObj });
    return { ...opened, bytes: size, endsMidLine, beingWritten: !!writer };
  }

  async fromGit(
    file: string,
    ref: string,
    find: (options: GitOptions) => Promise<Located>,
  ): Promise<OpenedFile> {
    const options = await gitOptions();
    this.trails.push(await trailFrom(() => commitOf(file, ref, options), PACE.git));
    const { path, revision, describe } = await find({ ...options, signal: this.options.signal });
    const { opened, sources } = await this.open({ path, revision });
    const version = await describe(sources.map((source) => source.path)).catch((error) => {
      this.engine.release(opened.mesh.id);
      throw error;
    });
    return { ...opened, version };
  }

  async fromElsewhere(uri: vscode.Uri): Promise<OpenedFile> {
    const bytes = await vscode.workspace.fs.readFile(uri);
    const { opened } = await this.open({ path: uri.fsPath, bytes, sideFileRoots: [] }, false);
    return { ...opened, name: fileName(uri) };
  }

  async fromVariable(variable: Variable): Promise<OpenedFile> {
    const { bytes, colourBy } = await variable
      .read()
      .finally(async () =>
        this.trails.push({ ...(await trailFrom(async () => variable.look(), PACE.disk)), atomic: true }),
      );
    const { opened } = await this.open({ path: 'variable.npz', bytes, sideFileRoots: [] }, false);
    return { ...opened, name: variable.expression, colourBy };
  }

  private async open(params: Params<'open'>, followed = !params.revision?.commit) {
    const follow = (sources: Source[] = []) =>
      followed && this.trails.push(trailOf(sources, params.revision));
    const outcome = await this.engine.run('open', params, this.options).catch((error) => {
      follow(toFailure(error).sources);
      throw error;
    });
    const { mesh, format, warnings, sources, unusedVertices, colourBy, byteLength = 0 } = outcome;
    follow(sources);
    const name = path.basename(params.path);
    return { opened: { name, format, bytes: byteLength, mesh, warnings, unusedVertices, colourBy }, sources };
  }
}

export interface ReadContext {
  engine: PanelEngine;
  options: RunOptions;
  /** Is given the reading's trail. */
  follower: Pick<Follower, 'follow'>;
}

async function followed(
  { engine, options, follower }: ReadContext,
  read: (reading: Reading) => Promise<OpenedFile>,
) {
  const reading = new Reading(engine, options);
  try {
    return await read(reading);
  } finally {
    if (!options.signal?.aborted) follower.follow(joinTrails(reading.trails));
  }
}

export function readMesh(uri: vscode.Uri, context: ReadContext): Promise<OpenedFile> {
  const side = gitSideOf(uri);
  return followed(context, (reading) => {
    if (side) return reading.fromGit(side.path, side.ref, (options) => locate(side.path, side.ref, options));
    return uri.scheme === 'file' ? reading.fromDisk(uri) : reading.fromElsewhere(uri);
  });
}

export const readVariable = (variable: Variable, context: ReadContext): Promise<OpenedFile> =>
  followed(context, (reading) => reading.fromVariable(variable));

/** The last commit's version of a file on disk, or of a side of a diff. */
export function readCommitted(uri: vscode.Uri, context: ReadContext): Promise<OpenedFile> {
  return followed(context, async (reading) => {
    const link = uri.scheme === 'file' ? uri.fsPath : gitSideOf(uri)?.path;
    if (!link) throw new EngineError('usage', 'is not a file on disk.');
    const file = await realPathOf(link).catch(() => link);
    return reading.fromGit(file, 'HEAD', (options) => locateCommitted(file, options));
  });
}
