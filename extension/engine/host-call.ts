/** What a request that is written in TypeScript, such as opening a glTF file, may do while it has the engine. */
export interface HostCall {
  /** Runs a native operation. Meshes that it makes are released afterwards, but for the request's result. */
  run<Result>(nativeName: string, params: object): Promise<Result>;
  warn(message: string): void;
  progress(stage: string, fraction: number): void;
  signal: AbortSignal;
}
