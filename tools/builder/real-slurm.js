// Submits scripts that the job builder offers for Alpha to a real Slurm, and prints any that do not
// start. Needs what `tools/slurm/local-slurm.sh` needs.
//
//   node tools/builder/real-slurm.js [COUNT] [SEED]

import { spawnSync } from "node:child_process";
import path from "node:path";

import { cases, importAlpha } from "../../tests/browser/builder-jobs.js";
import { build, folderWith, repository } from "../../tests/browser/harness.js";

const [count = "100", seed = "3"] = process.argv.slice(2);

/** @param {string[]} args */
function slurm(...args) {
  const command = path.join(repository, "tools/slurm/local-slurm.sh");
  const result = spawnSync("bash", [command, ...args], { encoding: "utf8" });
  if (result.status !== 0 && result.status !== 1) throw new Error(`${command}: ${result.stderr}`);
  return result;
}

const root = folderWith({ "site.toml": 'title = "Alpha"\n', "content/index.md": "# Home\n" });
importAlpha(root);
const all = cases(build(root), "alpha", 4 * Number(count), Number(seed));
const scripts = [...new Set(all.filter(({ fits }) => fits).map(({ text }) => text))].slice(
  0,
  Number(count),
);
if (scripts.length === 0) throw new Error("usage: real-slurm.js [COUNT] [SEED]");

const started = slurm("start", path.join(repository, "tests/fixtures/slurm/alpha")).stdout;
process.env["LOCAL_SLURM_STATE"] = /LOCAL_SLURM_STATE=(.*)/.exec(started)?.[1];
let failed = 0;
try {
  for (const text of scripts) {
    const { status, stdout } = slurm("ask", path.join(folderWith({ "job.sh": text }), "job.sh"));
    if (status === 0) continue;
    failed += 1;
    console.log(`${text}${stdout.replace(/--- scontrol show job.*(?=verdict)/s, "")}`);
  }
} finally {
  slurm("stop");
}
console.log(`${scripts.length - failed} of ${scripts.length} offered scripts started`);
process.exitCode = failed > 0 ? 1 : 0;
