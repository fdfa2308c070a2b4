import path from 'node:path';
import * as vscode from 'vscode';
import { DiskStore } from '../../engine/files/store';
import { locate, makeReady, withStepParams } from '../../engine/steps';
import type { RunOptions } from '../../protocol/engine';
import { fromFailure, toFailure } from '../../protocol/errors';
import type { KeptSteps } from '../../protocol/kept-steps';
import type { HostCalls, HostEvent, PanelOutcome } from '../../protocol/messages';
import { parseStep, pathsOf, type StepName } from '../../protocol/steps';
import type { CallContext } from '../call-server';
import { askForMesh, fileName, folderOf, withoutLinks } from '../files';
import { Follower, PACE, trailFrom } from '../follower';
import type { PanelEngine } from '../panel-engine';
import { sideFileRoots } from '../reading';
import { requireOnDisk, type SaveOrigin } from '../save';
import { computeOptions } from '../settings';
import type { StepLists } from './lists';
import { askForRecipe, copyCommandLine, openRecipe, saveRecipeAs } from './recipe-files';

interface PanelParts {
  /** The tab's own file, whichever of a numbered series it shows. */
  uri: vscode.Uri;
  engine: PanelEngine;
  lists: StepLists;
  origin(): SaveOrigin;
  send(event: HostEvent): void;
}

/** Some of the engine's messages are written to follow a file's name. */
function withSubject(error: unknown): never {
  const failure = toFailure(error);
  throw fromFailure({ ...failure, message: failure.message.replace(/^(has|is) /, 'the mesh $1 ') });
}

/** The host's side of one panel's steps: it runs them, stores them, and follows the other files that they read. */
export class PanelSteps implements vscode.Disposable {
  private readonly subscription: vscode.Disposable;
  private readonly followed = new Map<string, Follower>();
  private active = true;
  /** The list as this panel last heard or stored it. */
  private known: KeptSteps | undefined;

  constructor(private readonly panel: PanelParts) {
    this.subscription = vscode.Disposable.from(
      panel.lists.onDidChange(panel.uri, this, () => void this.announce(false)),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && void this.catchUp()),
    );
  }

  /** The files that the steps have read. */
  get files(): string[] {
    return [...this.followed.keys()];
  }

  /** Tells the webview what the steps are. */
  async announce(starting: boolean): Promise<void> {
    const { kept, hasNewer } = await this.panel.lists.read(this.panel.uri);
    this.known = kept;
    this.panel.send({ type: 'steps', kept, hasNewer: hasNewer && starting });
  }

  async store(kept: KeptSteps): Promise<void> {
    const { uri, lists } = this.panel;
    this.known = kept;
    try {
      await lists.write(uri, kept, this);
    } catch (error) {
      const text = `The steps of ${fileName(uri)} could not be stored, and will go when its tab closes`;
      void vscode.window.showWarningMessage(withoutLinks(`${text}: ${toFailure(error).message}`));
    }
  }

  handlers() {
    const { uri, origin } = this.panel;
    const done = () => null;
    return {
      runStep: (params: HostCalls['runStep']['params'], context: CallContext) =>
        this.run(params, { ...computeOptions(), ...context }).catch(withSubject),
      openStepMesh: async (file: string, context: CallContext) => {
        const roots = sideFileRoots(uri);
        const params = {
          path: await locate(file, { folder: '', sideFileRoots: roots }),
          sideFileRoots: roots,
        };
        const { mesh } = await this.panel.engine.run('open', params, { ...computeOptions(), ...context });
        return { mesh };
      },
      chooseStepFile: async ({ title, isMesh }: HostCalls['chooseStepFile']['params']) => {
        const chosen = isMesh
          ? await askForMesh(title, folderOf(uri))
          : (await vscode.window.showOpenDialog({ title, defaultUri: folderOf(uri) }))?.[0];
        if (chosen) requireOnDisk(chosen);
        return chosen?.fsPath ?? null;
      },
      saveRecipe: (recipe: HostCalls['saveRecipe']['params']) => saveRecipeAs(origin(), recipe).then(done),
      copyCommandLine: (recipe: HostCalls['saveRecipe']['params']) =>
        copyCommandLine(origin(), recipe).then(done),
      loadRecipe: async () => {
        const chosen = await askForRecipe('Load Recipe', folderOf(uri));
        return chosen ? openRecipe(chosen) : null;
      },
    };
  }

  /** A hidden panel does not look for changes. */
  setActive(active: boolean): void {
    this.active = active;
    for (const follower of this.followed.values()) follower.setActive(active);
  }

  dispose(): void {
    this.subscription.dispose();
    this.setActive(false);
  }

  /** Another window may have changed the list, and has no way to say so. */
  private async catchUp(): Promise<void> {
    const { known } = this;
    const { kept } = await this.panel.lists.read(this.panel.uri);
    const differs = JSON.stringify(kept.steps) !== JSON.stringify(known?.steps);
    if (known && known === this.known && differs) await this.announce(false);
  }

  private async run(
    { mesh, step: written, assumeUnit }: HostCalls['runStep']['params'],
    options: RunOptions,
  ) {
    const { uri, engine } = this.panel;
    const step = parseStep(written);
    await Promise.all(pathsOf(step).map((file) => this.follow(file)));
    const ready = await makeReady(step, {
      folder: path.dirname(uri.fsPath),
      sideFileRoots: sideFileRoots(uri),
    });
    return withStepParams(engine, ready, { mesh, assumeUnit }, options, async (params, sources) => {
      const [named] = pathsOf(step);
      await Promise.all(sources.map((source) => this.follow(source.path, named)));
      return (await engine.runForWebview(step.operation, params, options)) as PanelOutcome<StepName>;
    });
  }

  /** `named` is the file in the step, which for a side file is the mesh that refers to it. */
  private async follow(file: string, named = file): Promise<void> {
    if (this.followed.has(file)) return;
    const follower = new Follower(() => this.panel.send({ type: 'stepFileChanged', path: named }));
    this.followed.set(file, follower);
    follower.setActive(this.active);
    follower.follow(await trailFrom(() => new DiskStore().stamps([file]), PACE.disk));
  }
}
