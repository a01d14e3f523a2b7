// Jobs at and beyond the edges of what a job builder offers, the same on every run.

import fs from "node:fs";
import path from "node:path";

import { FIELDS, LEAST, faults, range } from "../../assets/clusterdoc/js/builder-bounds.js";
import { script } from "../../assets/clusterdoc/js/builder-script.js";
import { folderWith, repository, run } from "./harness.js";

/** @typedef {import("../../assets/clusterdoc/js/builder-bounds.js").Cluster} Cluster */
/** @typedef {import("../../assets/clusterdoc/js/builder-bounds.js").Job} Job */
/** @typedef {{ partition: string, qos: string, job: Job, fits: boolean, text: string }} Case */

/** Stands in for a limit that is not known. */
const LARGE = { nodes: 40, tasks: 64, cpus: 64, mem: 500_000, gpus: 8, time: 20_000 };

/**
 * Imports the recorded cluster Alpha into a site.
 * @param {string} root
 */
export function importAlpha(root) {
  const saved = ["scontrol-nodes", "scontrol-partitions", "scontrol-config", "sacctmgr-qos"];
  const files = saved.map((name) =>
    path.join(repository, `tests/fixtures/slurm/alpha/${name}.txt`),
  );
  const { status, stdout, stderr } = run(root, ["import", "slurm", "--cluster", "alpha", ...files]);
  if (status !== 0) throw new Error(`the import failed:\n${stdout}${stderr}`);
}

/** Fixed, unless the variable that also seeds the Rust tests names another. */
export const SEED = Number(process.env.PROPTEST_RNG_SEED ?? 1);

/** @param {number} seed */
function generator(seed) {
  let state = seed;
  const below = (/** @type {number} */ count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  /** @type {<T>(choices: T[]) => T} */
  const pick = (choices) => choices[below(choices.length)];
  return { below, pick };
}

/**
 * Each job is grown field by field, mostly to an end of the range that the builder shows, and now
 * and then one step past it.
 * @param {string} output the folder of a built site
 * @param {string} id
 * @param {number} count
 * @returns {Case[]}
 */
export function cases(output, id, count, seed = SEED) {
  const html = fs.readFileSync(path.join(output, id, "job-builder/index.html"), "utf8");
  /** @type {Cluster} */
  const cluster = JSON.parse(/"application\/json">(\{"most".*?)<\/script>/s.exec(html)?.[1] ?? "");
  const valuesIn = (/** @type {RegExp} */ part) =>
    [...(part.exec(html)?.[0] ?? "").matchAll(/value="([^"]+)"/g)].map((found) => found[1]);
  const [types, features] = [
    valuesIn(/name="gpu_type".*?<\/select>/s),
    valuesIn(/<fieldset.*<\/fieldset>/s),
  ];
  const { below, pick } = generator(seed);

  return Array.from({ length: count }, () => {
    const partition = pick(cluster.partitions.filter(({ closed }) => !closed));
    const offer = pick(partition.offers);
    const own = pick(partition.kinds.flatMap(({ groups }) => groups)).features ?? features;
    const wanted = [pick(own), pick(below(4) ? own : features)].slice(0, pick([0, 0, 1, 2]));
    // The form has one choice for each key, and keeps its own order.
    const byKey = new Map(wanted.filter(Boolean).map((name) => [name.split(":")[0], name]));
    const chosen = features.filter((name) => [...byKey.values()].includes(name));
    /** @type {Job} */
    const job = { ...LEAST, gpuType: pick(["", pick(types) ?? ""]), features: chosen };
    const judge = (/** @type {Job} */ tried) => faults(cluster, partition, offer, tried);
    const order = FIELDS.map((field) => ({ field, at: below(100) })).sort((a, b) => a.at - b.at);
    for (const { field } of order) {
      const within = range(judge, job, field, cluster.most[field]);
      if (!within || (field === "mem" && below(3) === 0)) continue;
      const most = Math.min(within.most, within.most === Infinity ? LARGE[field] : Infinity);
      const between = within.least + below(Math.max(most - within.least, 0) + 1);
      const beyond = pick([most + 1, most + 1, Math.max(within.least - 1, LEAST[field])]);
      job[field] = below(12) === 0 ? beyond : pick([within.least, between, most, most]);
    }
    if (!html.includes('name="gpus"')) job.gpus = 0;
    const { text } = script(partition, offer, job, new Map());
    return { partition: partition.name, qos: offer.qos, job, fits: judge(job).length === 0, text };
  });
}

/**
 * What `lint` says against each script. Notes are left out.
 * @param {string} root
 * @param {string} id
 * @param {string[]} scripts
 */
export function lint(root, id, scripts) {
  const folder = folderWith(Object.fromEntries(scripts.map((text, index) => [`${index}`, text])));
  const names = scripts.map((_, index) => `${index}`);
  const { status, stdout, stderr } = run(folder, [
    "lint",
    "--root",
    root,
    "--cluster",
    id,
    "--format",
    "json",
    ...names,
  ]);
  if (status !== 0 && status !== 1) throw new Error(`lint failed:\n${stderr}`);
  /** @type {string[][]} */
  const said = scripts.map(() => []);
  for (const line of stdout.split("\n").filter(Boolean)) {
    const { file, severity, message } = JSON.parse(line);
    if (severity !== "note") said[Number(file)].push(message);
  }
  return said;
}
