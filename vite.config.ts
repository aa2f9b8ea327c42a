import { chmodSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { minify } from "terser";
import { viteSingleFile } from "vite-plugin-singlefile";
import { defineConfig, type ViteUserConfig } from "vitest/config";

const page: ViteUserConfig = {
  // Relative addresses let the site live under any path of a static host.
  base: "./",
  resolve: { alias: { react: fileURLToPath(new URL("src/react.ts", import.meta.url)) } },
  // Only a classic, inlined worker starts from file://.
  worker: { format: "iife" },
};

const site: ViteUserConfig = {
  ...page,
  plugins: [
    {
      // Terser finds a little more than the usual minifier, and is too slow for every file.
      name: "shrink-the-first-load",
      enforce: "post",
      generateBundle: {
        order: "post",
        async handler(_options, bundle) {
          // Inlined functions would be made anew at each call.
          const options = { module: true, compress: { passes: 2, reduce_funcs: false } };
          for (const file of Object.values(bundle))
            if (file.type === "chunk" && file.isEntry) file.code = (await minify(file.code, options)).code as string;
        },
      },
    },
  ],
  build: {
    outDir: "dist/site",
    manifest: true,
    chunkSizeWarningLimit: 2500,
    // The first load would list every other file. It still lists many, so their names are short.
    modulePreload: false,
    rolldownOptions: {
      checks: { pluginTimings: false },
      output: {
        hashCharacters: "hex",
        chunkFileNames: "assets/[hash].js",
        assetFileNames: "assets/[hash][extname]",
      },
    },
  },
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    // The main process is nearly idle, so it needs no core of its own.
    maxWorkers: "100%",
    // Loading and warming up the library for each file would take as long as the tests.
    isolate: false,
    setupFiles: "test/setup.ts",
    // What is built is tested as Node runs it.
    server: { deps: { external: [/\/dist\/node\//] } },
  },
};

/** Built apart from the page, whose first load would grow if the two shared their files. */
const figure: ViteUserConfig = {
  ...page,
  build: {
    outDir: "dist/site",
    emptyOutDir: false,
    chunkSizeWarningLimit: 2500,
    // Either would add to the host's document. A figure carries its styles in its script.
    modulePreload: false,
    cssCodeSplit: false,
    rolldownOptions: {
      input: "src/figure.ts",
      output: { entryFileNames: "figure.js", hashCharacters: "hex", chunkFileNames: "assets/[hash].js" },
    },
  },
};

const offline: ViteUserConfig = {
  ...page,
  plugins: [
    viteSingleFile(),
    {
      name: "name-the-offline-copy",
      enforce: "post",
      generateBundle(_options, bundle) {
        bundle["index.html"].fileName = "cutpoint.html";
      },
    },
  ],
  build: { outDir: "dist", emptyOutDir: false },
};

const node: ViteUserConfig = {
  // npx links the command once, and runs it directly after every later build.
  plugins: [{ name: "make-the-command-runnable", writeBundle: () => chmodSync("dist/node/cli.js", 0o755) }],
  // Every command needs these small packages, and finding their files takes longer than reading a copy.
  ssr: {
    noExternal: [
      "comlink",
      "commander",
      "d3-dsv",
      "fastest-levenshtein",
      "fflate",
      "fzstd",
      "jsonc-parser",
      "seedrandom",
      "smol-toml",
      "valibot",
    ],
  },
  build: {
    ssr: true,
    license: { fileName: "licenses.md" },
    target: "node20",
    outDir: "dist/node",
    rolldownOptions: {
      input: {
        index: "sim/index.ts",
        cli: "src/cli/main.ts",
        program: "src/cli/program.ts",
        "sweep-worker": "src/cli/sweep-worker.ts",
      },
      // The code finds the worker and the site from its own address, so all of it lies in one folder.
      output: { chunkFileNames: "[name]-[hash].js" },
    },
  },
};

export default defineConfig(({ mode }) => ({ figure, offline, node })[mode] ?? site);
