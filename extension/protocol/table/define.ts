// An operation is defined once, as a value. Its types, its checks, its command and help, its rows in the manual,
// its place in recipes and its plain form in the panel all follow from that value.
import * as z from 'zod';
import type { MeshInfo } from '../mesh';

// Zod would compile its checks with `new Function`, which the panel's content security policy forbids.
z.config({ jitless: true });

/** The parameters that name a mesh which the engine holds. */
export type Input = 'mesh' | 'other';

export type Options = z.ZodObject<z.core.$ZodLooseShape, z.core.$strict>;

/** Something that the engine can be asked for. */
export interface Query<
  Inputs extends readonly Input[] = readonly Input[],
  Given extends Options = Options,
  Answer extends z.ZodType = z.ZodType,
> {
  inputs: Inputs;
  /** Every default is here. Native code gets the options checked and complete, and holds no default. */
  options: Given;
  /** Options of which exactly one must be given, or with `optional` at most one. */
  alternatives?: { of: string[]; optional?: boolean }[];
  /** Turns checked options into what native code takes, where the two differ. */
  prepare?(options: z.output<Given>, source: MeshInfo): object;
  result: Answer;
  /** It names files or moves whole meshes, so a panel may not ask for it. */
  hostOnly?: boolean;
}

/** A query that users know by name. One that yields a mesh is a step: see steps.ts. */
export interface Operation<
  Inputs extends readonly Input[] = readonly Input[],
  Given extends Options = Options,
  Answer extends z.ZodObject = z.ZodObject,
  Yield extends 'mesh' | 'figures' = 'mesh' | 'figures',
> extends Query<Inputs, Given, Answer> {
  /** As a button says it. */
  title: string;
  /** One sentence. */
  summary: string;
  yields: Yield;
  /**
   * What a step changes in a glTF or 3MF file: each of its meshes, in its own frame, or only where the whole is
   * placed, by the result's `matrix`. Any other step flattens the file, and names what that loses.
   */
  worksOn?: 'pieces' | 'placement';
  /** Options for which a command takes several values, and writes a level of detail for each. */
  levels?: string[];
  /** It is meant to remove defects, so its findings before and after are part of its answer. */
  mends?: boolean;
  /** Its result is a proved solid, which saving is to keep sound. */
  makesSolid?: boolean;
  /** What it did, in short sentences, where its figures do not say that well. */
  tell?(result: z.output<Answer>): string[];
}

export const defineQuery = <
  const Inputs extends readonly Input[],
  Given extends Options,
  Answer extends z.ZodType,
  const HostOnly extends boolean = false,
>(
  query: Query<Inputs, Given, Answer> & { hostOnly?: HostOnly },
) => query;

export const defineOperation = <
  const Inputs extends readonly Input[],
  Given extends Options,
  Answer extends z.ZodObject,
  const Yield extends 'mesh' | 'figures',
>(
  operation: Operation<Inputs, Given, Answer, Yield> & { hostOnly?: false },
) => operation;

/** A value that has a type but no schema, such as a mesh or a layer. In a result, it stays out of the JSON. */
export const opaque = <Type>() => z.custom<Type>();

/** An array in a result, which stays out of the JSON and which the library hands to its caller. */
export const typedArray = <Name extends keyof TypedArrays>(array: Name, description: string) =>
  z.custom<TypedArrays[Name]>().meta({ array, description });

interface TypedArrays {
  Uint8Array: Uint8Array;
  Uint32Array: Uint32Array;
  Float32Array: Float32Array;
  Float64Array: Float64Array;
}

export const noOptions = z.strictObject({});
