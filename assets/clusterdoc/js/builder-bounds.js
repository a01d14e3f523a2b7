// Compares a job with the bounds that the build worked out. None of Slurm's rules are here: a bound
// is a formula, a limit and a reason.

/**
 * @typedef {"nodes" | "tasks" | "cpus" | "mem" | "gpus" | "time"} Field
 * @typedef {Record<Field, number> & { gpuType: string, features: string[] }} Job
 *   Memory is in MiB, or 0 for the default. Time is in minutes.
 * @typedef {number | string | [string, ...unknown[]]} Formula
 *   A number, the name of a field or of an amount, or an operator with its operands.
 * @typedef {{ of: Formula, most?: number, least?: number, field: Field, why: string }} Bound
 * @typedef {{ count: number | null, features: string[] | null, together: boolean }} Group
 *   Nodes with the same features. What is null is unknown.
 * @typedef {{ amounts: Record<string, Formula>, bounds: Bound[], groups: Group[] }} Kind
 *   Nodes with the same hardware, and what a job would be given on one.
 * @typedef {{ qos: string, named: boolean, asks: string[], bounds: Bound[],
 *   unknown: Partial<Record<Field, string>> }} Offer A partition with one QoS.
 * @typedef {{ name: string, description: string | null, closed: string | null, remarks: string[],
 *   options: string[], asks: string[], features: string[], total_tasks: boolean,
 *   gpu_option: string | null, bounds: Bound[], kinds: Kind[], offers: Offer[] }} Partition
 * @typedef {{ most: Record<Field, number>, excludes: Record<string, string[]>,
 *   partitions: Partition[] }} Cluster
 * @typedef {{ field: Field | "feature", why: string, over: boolean, distance: number }} Fault
 *   `distance` is how many times too large or too small the job is.
 */

/** The smallest value of each field. */
export const LEAST = { nodes: 1, tasks: 1, cpus: 1, mem: 0, gpus: 0, time: 1 };
export const FIELDS = /** @type {Field[]} */ (Object.keys(LEAST));

/** The distance of a fault that no other amount would mend. */
const FAR = 1e9;

/**
 * @param {Formula} formula
 * @param {Job} job
 * @param {Kind["amounts"]} amounts
 * @returns {number}
 */
function workOut(formula, job, amounts) {
  if (typeof formula === "number") return formula;
  if (typeof formula === "string") {
    if (Object.hasOwn(amounts, formula)) return workOut(amounts[formula], job, amounts);
    if (Object.hasOwn(LEAST, formula)) return job[/** @type {Field} */ (formula)];
    return formula === `gpus:${job.gpuType}` ? job.gpus : 0;
  }
  const operand = (/** @type {number} */ index) =>
    workOut(/** @type {Formula} */ (formula[index]), job, amounts);
  const operator = formula[0];
  if (operator === "*") return operand(1) * operand(2);
  if (operator === "/") return Math.ceil(operand(1) / operand(2));
  if (operator === "max") return Math.max(operand(1), operand(2));
  if (operator === "min") return Math.min(operand(1), operand(2));
  return operand(operand(1) ? 2 : 3);
}

/**
 * @param {Bound[]} bounds
 * @param {Job} job
 * @param {Kind["amounts"]} amounts
 * @returns {Fault[]}
 */
function broken(bounds, job, amounts = {}) {
  const found = [];
  for (const { of, least = 0, most = Infinity, field, why } of bounds) {
    const amount = workOut(of, job, amounts);
    if (amount >= least && amount <= most) continue;
    const over = amount > most;
    found.push({
      field,
      why,
      over,
      distance: Math.min(over ? amount / most : least / amount, FAR),
    });
  }
  return found;
}

/**
 * The faults that come nearest to being none.
 * @template {{ faults: Fault[] }} T
 * @param {T[]} attempts
 */
function nearest(attempts) {
  const distance = (/** @type {T} */ { faults }) => faults.reduce((sum, f) => sum + f.distance, 0);
  return attempts.reduce((best, next) => (distance(next) < distance(best) ? next : best));
}

/**
 * @param {Fault["field"]} field
 * @param {string} why
 * @returns {Fault}
 */
function fault(field, why, distance = FAR) {
  return { field, why, over: true, distance };
}

/**
 * Every feature that a job asks for in a partition.
 * @param {Partition} partition
 * @param {Job} job
 */
export function featuresOf(partition, job) {
  return [...new Set([...partition.features, ...job.features])];
}

/**
 * What is in the way of a job. Empty if it can run.
 * @param {Cluster} cluster
 * @param {Partition} partition
 * @param {Offer} offer
 * @param {Job} job
 * @returns {Fault[]}
 */
export function faults(cluster, partition, offer, job) {
  const wanted = featuresOf(partition, job);
  const excludes = (/** @type {string} */ name) =>
    Object.hasOwn(cluster.excludes, name) ? cluster.excludes[name] : [];
  const clash = wanted.some((name) => excludes(name).some((other) => wanted.includes(other)));
  const lacking = fault("feature", `none of its nodes has ${wanted.join(" and ")}`);
  const attempts = partition.kinds.map(({ amounts, bounds, groups }) => {
    const having = groups.filter((group) =>
      wanted.every((n) => group.features?.includes(n) ?? true),
    );
    const found = broken([...offer.bounds, ...bounds], job, amounts);
    if (clash || having.length === 0) found.push(lacking);
    return {
      faults: found,
      nodes: having.reduce((sum, group) => sum + (group.count ?? Infinity), 0),
    };
  });
  const fitting = attempts.reduce((sum, { faults, nodes }) => sum + (faults.length ? 0 : nodes), 0);
  const own = broken(partition.bounds, job);
  if (attempts.length === 0) return [fault("nodes", "it has no nodes")];
  if (attempts.every(({ faults }) => faults.length > 0))
    return [...nearest(attempts).faults, ...own];
  if (fitting >= job.nodes || own.length > 0) return own;
  const verb = fitting === 1 ? "fits" : "fit";
  return [fault("nodes", `only ${fitting} of its nodes ${verb} this job`, job.nodes / fitting)];
}

/**
 * The first QoS with which a job can run in an open partition, or else the nearest miss.
 * @param {Cluster} cluster
 * @param {Partition} partition
 * @param {Job} job
 */
export function bestOffer(cluster, partition, job) {
  return nearest(
    partition.offers.map((offer) => ({ offer, faults: faults(cluster, partition, offer, job) })),
  );
}

/**
 * The values of one field that suit the rest of a job, or else the smallest job. `most` is infinite
 * if nothing bounds it, and there is no range if no value is small enough.
 * @param {(job: Job) => Fault[]} judge
 * @param {Job} job
 * @param {Field} field
 * @param {number} cap
 */
export function range(judge, job, field, cap) {
  const floor = field === "mem" ? 1 : LEAST[field];
  const isOver = (/** @type {Job} */ tried) => judge(tried).some(({ over }) => over);
  const smallest = { ...job, ...LEAST, mem: 1, features: [] };
  const rest = [job, smallest].find((other) => !isOver({ ...other, [field]: floor }));
  if (!rest) return undefined;
  /** The first value for which `passes` holds, as it then does for all above. */
  const first = (/** @type {(tried: Job) => boolean} */ passes) => {
    let [low, high] = [floor, cap + 1];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (passes({ ...rest, [field]: middle })) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const most = first(isOver) - 1;
  const least = first((tried) => !judge(tried).some((f) => !f.over && f.field === field));
  return { least: least > most ? floor : least, most: most === cap ? Infinity : most };
}
