import type { Command } from 'commander';
import type { CommonOptions } from '../arguments';
import { rewriteMesh } from '../mesh-command';
import { count } from '../terminal/text';

export function addConvert(program: Command): void {
  program
    .command('convert')
    .description('save a mesh in another format')
    .argument('<in>', 'the mesh to read')
    .argument('<out>', 'the mesh to write, in the format that its name ends in')
    .option('--text', 'write STL and PLY as ASCII rather than binary')
    .action((input: string, output: string, options: CommonOptions & { text?: boolean }) =>
      rewriteMesh(input, { ...options, output }, async (_task, mesh) => ({
        mesh,
        fields: {},
        rows: [mesh.faces > 0 ? ['Triangles', count(mesh.triangles)] : ['Points', count(mesh.vertices)]],
      })),
    );
}
