// Joins the page's modules into the one file that Desktop can load. With an argument, writes there instead.

import { buildSync } from "esbuild";
import { fileURLToPath } from "node:url";

buildSync({
  absWorkingDir: fileURLToPath(new URL("../../plugin", import.meta.url)),
  entryPoints: ["dashboard/ui/desktop.js"],
  outfile: process.argv[2] ?? "desktop/plugin.js",
  bundle: true,
  format: "esm",
  charset: "utf8",
  external: ["@hermes/plugin-sdk", "react"],
  banner: {
    js: "// Generated from dashboard/ui/ by `npm --prefix tests/dashboard run build`. Edit the source.",
  },
});
