// Writes the batch script of a job.

import { featuresOf } from "./builder-bounds.js";

/**
 * What a reader typed, as one plain word. A link can fill the form in, so nothing that it holds may
 * start a line, an option, a comment or an expansion.
 * @param {string} text
 */
function word(text) {
  return [...text.trim().replace(/[^\p{L}\p{N}_.@+-]+/gu, "_")].slice(0, 64).join("");
}

/** @param {number} minutes */
function clock(minutes) {
  const two = (/** @type {number} */ number) => String(Math.floor(number)).padStart(2, "0");
  const days = minutes >= 1440 ? `${Math.floor(minutes / 1440)}-` : "";
  return `${days}${two((minutes % 1440) / 60)}:${two(minutes % 60)}:00`;
}

/**
 * @param {import("./builder-bounds.js").Partition} partition
 * @param {import("./builder-bounds.js").Offer} offer
 * @param {import("./builder-bounds.js").Job} job
 * @param {Map<string, string>} typed the reader's own values, by the name of their option
 * @returns {{ text: string, missing: string[] }} `missing` are the options that hold a placeholder
 */
export function script(partition, offer, job, typed) {
  const given = (/** @type {string} */ option) => word(typed.get(option) ?? "");
  const isFixed = (/** @type {string} */ option) =>
    partition.options.some((own) => own.startsWith(`--${option}=`));
  const required = [...partition.asks, ...offer.asks];
  const own = [...new Set(["job-name", "account", ...required])].filter(
    (option) => !isFixed(option) && (given(option) || required.includes(option)),
  );
  const features = featuresOf(partition, job).join("&");
  const gpus = `${job.gpuType && `${job.gpuType}:`}${job.gpus}`;
  const options = [
    ...own.map((option) => `--${option}=${given(option) || `YOUR_${word(option).toUpperCase()}`}`),
    ...partition.options,
    offer.named && `--qos=${offer.qos}`,
    `--nodes=${job.nodes}`,
    partition.total_tasks && `--ntasks=${job.nodes * job.tasks}`,
    `--ntasks-per-node=${job.tasks}`,
    `--cpus-per-task=${job.cpus}`,
    job.mem && `--mem=${job.mem % 1024 ? `${job.mem}M` : `${job.mem / 1024}G`}`,
    job.gpus && `${partition.gpu_option ?? "--gres=gpu:"}${gpus}`,
    features && `--constraint=${features.includes("&") ? `"${features}"` : features}`,
    `--time=${clock(job.time)}`,
  ];
  const directives = options.filter(Boolean).map((option) => `#SBATCH ${option}\n`);
  // Some versions of srun do not take the CPUs of a task from the job.
  const launch = job.cpus > 1 ? `srun --cpus-per-task=${job.cpus}` : "srun";
  return {
    text: `#!/bin/bash\n${directives.join("")}\n${launch} ./my_program\n`,
    missing: own.filter((option) => !given(option)),
  };
}
