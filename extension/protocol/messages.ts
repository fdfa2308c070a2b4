// What the extension host and the webview say to each other.
import type { Outcome, Progress } from './engine';
import type { Failure, Setting } from './errors';
import type { MeshFormat } from './formats';
import type { KeptSteps } from './kept-steps';
import type { Axis, Bounds, Layer, MeshId, MeshInfo } from './mesh';
import type { PanelOperation } from './operations';
import type { PackedLayer } from './operations/display';
import type { Recipe } from './recipe';
import type { Step, StepName } from './steps';
import type { Viewpoint } from './viewpoint';
import type { ViewId } from './views';

export type { Axis, PanelOperation, ViewId };

type PackLayers<Fields> = {
  [Key in keyof Fields]: Fields[Key] extends Layer<unknown> ? PackedLayer : Fields[Key];
};
/** An outcome as the panel gets it. Its layers lie on its new mesh if it has one, else on the mesh given. */
export type PanelOutcome<Name extends PanelOperation> = PackLayers<Outcome<Name>>;

export interface PanelSettings {
  upAxis: Axis | 'auto';
  assumedUnit: string | null;
}

/** Of a file that was read from Git. */
export interface Version {
  /** Such as "HEAD" or "Staged". */
  name: string;
  /** The short hash and the subject. */
  commit?: string;
}

/** What a side of a diff knows of the other. */
export interface Partner {
  /** What tells this side from that one. */
  ownLabel: string;
  /** Null until its mesh has been read. */
  bounds: Bounds | null;
}

export interface OpenedFile {
  name: string;
  format: MeshFormat;
  bytes: number;
  /** The signs that a file is half written. Only a file on disk has them, and the last two only an OBJ. */
  beingWritten?: boolean;
  endsMidLine?: boolean;
  unusedVertices?: number;
  version?: Version;
  /** The property that a variable came with, to be coloured by. */
  colourBy?: string | null;
  /** The tolerance that a CAD file was read to. */
  tessellation?: string;
  mesh: MeshInfo;
  warnings: string[];
}

/** What a panel's mesh is compared with: its file's last commit, or another file. */
export type OtherMesh = { kind: 'head' } | { kind: 'file'; uri: string };

/** How the panel shows a mesh, which may be more than its file says. */
export interface Shown {
  up: Axis;
  unit: string | null;
  /** The unit that files without one are taken to have: see `unitForSaving`. */
  assumedUnit: string | null;
  longestSide: number;
}

export interface OpenedOther extends OpenedFile {
  /** HEAD's short hash and subject. */
  commit?: string;
}

/** A file's place among its numbered siblings, such as step_0001.ply and step_0002.ply. */
export interface SequencePlace {
  index: number;
  count: number;
}

/** Requests from the webview. Each can be cancelled, reports progress, and ends in a result or a failure. */
export interface HostCalls {
  /** Reads the panel's file as it is now. */
  open: { params: null; result: OpenedFile };
  run: { params: { name: PanelOperation; params: object; background?: boolean }; result: object };
  /** Files that the step names are read by the host. */
  runStep: {
    params: { mesh: MeshId; step: Step; assumeUnit: string | null };
    result: PanelOutcome<StepName>;
  };
  /** A step's second mesh, by its path, for drawing. */
  openStepMesh: { params: string; result: { mesh: MeshInfo } };
  /** Asks for a file that a step is to read, and gives its path. */
  chooseStepFile: { params: { title: string; isMesh: boolean }; result: string | null };
  /** In these three, the paths in steps are whole ones. */
  saveRecipe: { params: Recipe; result: null };
  loadRecipe: { params: null; result: Recipe | null };
  copyCommandLine: { params: Recipe; result: null };
  /** Asks for a file to compare with. */
  chooseOther: { params: null; result: OtherMesh | null };
  openOther: { params: OtherMesh; result: OpenedOther };
  /** Asks where to save. `suffix` goes into the name offered, as in bunny-simplified.ply. */
  saveMesh: { params: { mesh: MeshId; suffix: string; shown: Shown; keepSound: boolean }; result: null };
  /** Asks where to save the map of `mesh`'s distance to `other`, which was read from `source`. */
  saveDeviation: {
    params: { mesh: MeshId; other: MeshId; source: OtherMesh; reach: number; tolerance: number | null };
    result: null;
  };
  saveScreenshot: { params: { png: Uint8Array }; result: null };
}
export type CallName = keyof HostCalls;

/** Commands that act on what the panel shows. */
export type PanelCommand =
  'saveResult' | 'saveScreenshot' | 'listSteps' | 'saveRecipe' | 'loadRecipe' | 'copyCommandLine';

export type WebviewMessage =
  /** After a reload, `file` is the numbered sibling that the user had stepped to. */
  | { type: 'ready'; file?: string }
  | { type: 'call'; id: number; name: CallName; params: unknown }
  | { type: 'cancel'; id: number }
  | { type: 'release'; mesh: MeshId }
  | { type: 'steps'; kept: KeptSteps }
  | { type: 'stepFile'; by: number }
  | { type: 'reopenAsText' }
  | { type: 'openSetting'; setting: Setting }
  /** The mesh to compare with need not be followed any more. */
  | { type: 'closeOther' }
  | { type: 'viewpoint'; viewpoint: Viewpoint }
  | { type: 'log'; text: string };

export type HostReply =
  | { type: 'progress'; id: number; progress: Progress }
  /** The typed arrays in `value` follow in pieces: see pieces.ts. */
  | { type: 'result'; id: number; value: unknown; byteLength: number }
  | { type: 'piece'; id: number; offset: number; deflated: Uint8Array }
  | { type: 'failure'; id: number; failure: Failure };

export type HostEvent =
  | { type: 'settings'; settings: PanelSettings }
  /** The file is to be read: at the start, after a change on disk, and after a step to a sibling. */
  | { type: 'file'; name: string; isVariable: boolean }
  | { type: 'sequence'; place: SequencePlace | null }
  | { type: 'showView'; view: ViewId }
  /** Opens a step's view, with these options filled in. */
  | { type: 'addStep'; operation: StepName; options: object }
  /** At the start, and when another panel has changed them. `hasNewer`: a later version has steps here too. */
  | { type: 'steps'; kept: KeptSteps; hasNewer: boolean }
  /** A file that a step reads has changed on disk. */
  | { type: 'stepFileChanged'; path: string }
  | { type: 'compareWith'; other: OtherMesh }
  /** The file that the mesh is compared with has changed on disk. */
  | { type: 'otherChanged' }
  | { type: 'partner'; partner: Partner | null }
  /** The user has moved the camera on the other side of a diff. */
  | { type: 'viewpoint'; viewpoint: Viewpoint }
  | { type: 'command'; command: PanelCommand }
  /** A panel that has been out of sight for a while sleeps, and gives its graphics memory back. */
  | { type: 'sleep'; asleep: boolean };

export type HostMessage = HostReply | HostEvent;
