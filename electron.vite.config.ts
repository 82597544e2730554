import tailwind from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { contractParsers } from './scripts/contract-parsers.ts'

export default defineConfig({
  main: {
    plugins: [contractParsers()],
    build: {
      // The source stays in memory, once for each thread that loads it.
      minify: true,
      rollupOptions: {
        input: { index: 'src/main/index.ts', cli: 'src/main/cli/index.ts', far: 'src/main/remote/far/index.ts' },
        output: {
          // One flat folder, so that `import.meta.dirname` is the same in every module.
          chunkFileNames: '[name]-[hash].js',
          // Loading a file costs more than its few kilobytes do, so what is always loaded together is one file.
          // A group also takes what its modules import, unless an earlier group has.
          codeSplitting: {
            groups: [
              // It is loaded before compiled code is kept, and before the library's thread starts.
              { name: 'entry', test: /[\\/](data-folder|compile-cache|subcommands|library[\\/]spawn)\.[jt]s$/ },
              {
                name: 'shared',
                test: /(shared|host|processes)[\\/](problem|session|fold|printable|visible-text|text-pattern|task-queue|pacing|slices|proc-stat|process-table|running)\.ts$/,
              },
              { name: 'agents', test: /agents[\\/](index|environment|logs[\\/]prompt)\.ts$/ },
              { name: 'sources', test: /agents[\\/](logs[\\/]source|(claude|codex|dsh)[\\/]store)\.ts$/ },
            ],
          },
        },
      },
    },
  },
  // A sandboxed preload script has to be one CommonJS file.
  preload: { build: { rollupOptions: { output: { format: 'cjs', entryFileNames: 'index.cjs' } } } },
  renderer: {
    plugins: [react(), tailwind()],
    build: {
      minify: true,
      chunkSizeWarningLimit: 1000,
      // Each file that the first paint needs is a round trip to the main process.
      rollupOptions: { output: { codeSplitting: { groups: [{ name: 'first-screen', tags: ['$initial'] }] } } },
    },
    worker: { format: 'es' },
  },
})
