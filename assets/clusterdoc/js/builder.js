// The job builder in the page. A script is shown only while the job keeps within every bound.

import { FIELDS, bestOffer, faults, featuresOf, range } from "./builder-bounds.js";
import { JobForm } from "./builder-form.js";
import { script } from "./builder-script.js";
import { download, element } from "./widgets.js";

/** @typedef {import("./builder-bounds.js").Field} Field */
/** @typedef {import("./builder-bounds.js").Job} Job */
/** @typedef {import("./builder-bounds.js").Offer} Offer */
/** @typedef {import("./builder-bounds.js").Partition} Partition */

/** Browsers refuse many changes of the address in a short time. */
const ADDRESS_DELAY = 200;

/**
 * An amount in words. One that is cut short is rounded down, so that it still fits.
 * @param {Field} field
 * @param {number} amount
 */
function inWords(field, amount) {
  const of = (/** @type {number} */ n, /** @type {string} */ unit) =>
    `${n} ${unit}${n === 1 ? "" : "s"}`;
  if (field === "mem")
    return amount < 1024 ? `${amount} MiB` : `${Math.floor(amount / 102.4) / 10} GiB`;
  if (field !== "time") return amount.toLocaleString("en");
  if (amount % 1440 === 0 && amount > 2880) return of(amount / 1440, "day");
  return amount % 60 === 0 ? of(amount / 60, "hour") : of(amount, "minute");
}

/**
 * @param {Field} field
 * @param {{ least: number, most: number }} range
 * @param {string} [unknown] what to say of a limit that is not a figure
 */
function rangeInWords(field, { least, most }, unknown) {
  const hasMinimum = least > (field === "gpus" ? 0 : 1);
  const [from, to] = [inWords(field, least), inWords(field, most)];
  if (most === 0) return "none here";
  if (most === Infinity) return `${hasMinimum ? `from ${from}; ` : ""}${unknown ?? "no limit"}`;
  const span = least === most ? `only ${to}` : `${hasMinimum ? from : "up"} to ${to}`;
  return unknown ? `${span}; ${unknown}` : span;
}

/** @param {{ why: string }[]} found */
function reasons(found) {
  return [...new Set(found.map(({ why }) => why))];
}

/**
 * Whether the job relies on a limit, or a combination of features, that is not published.
 * @param {Partition} partition
 * @param {Offer} offer
 * @param {Job} job
 */
function isUncertain(partition, offer, job) {
  const groups = partition.kinds.flatMap((kind) => kind.groups);
  const wanted = featuresOf(partition, job).length;
  return (
    FIELDS.some((field) => offer.unknown[field] && job[field] > 0) ||
    groups.some((group) => (group.features ? !group.together && wanted > 1 : wanted > 0))
  );
}

class Builder {
  /**
   * @param {Element} root
   * @param {boolean} ownsAddress only one builder of a page can keep its state there
   */
  constructor(root, ownsAddress) {
    this.root = root;
    /** @type {import("./builder-bounds.js").Cluster} */
    this.cluster = JSON.parse(root.querySelector("script")?.textContent ?? "");
    const form = /** @type {HTMLFormElement} */ (root.querySelector("form"));
    this.form = new JobForm(form);
    this.ownsAddress = ownsAddress;
    this.addressTimer = 0;

    const query = new URLSearchParams(ownsAddress ? location.search : "");
    this.form.restore(query);
    this.listOffers(query.get("qos") ?? "");
    this.startWithin(FIELDS.filter((field) => !query.has(field) && !query.has("nodes")));
    this.show();

    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", ({ target }) => {
      if (target === this.form.control("partition")) this.listOffers(this.form.value("qos"));
      this.changed();
    });
    const text = () => this.part("script").textContent ?? "";
    this.part("download").addEventListener("click", () =>
      download("job.sh", "text/x-shellscript", text()),
    );
    this.part("copy").addEventListener("click", () => this.copy(text()));
  }

  /** @param {string} name */
  part(name) {
    return /** @type {HTMLElement} */ (this.root.querySelector(`[data-part="${name}"]`));
  }

  get partition() {
    const { partitions } = this.cluster;
    return partitions.find(({ name }) => name === this.form.value("partition")) ?? partitions[0];
  }

  /** @returns {Offer | undefined} */
  get offer() {
    const { offers } = this.partition;
    return offers.find(({ qos }) => qos === this.form.value("qos")) ?? offers[0];
  }

  /** @param {string} preferred */
  listOffers(preferred) {
    const option = (/** @type {Offer} */ { qos }) =>
      new Option(qos || "default", qos, false, qos === preferred);
    this.form.control("qos")?.replaceChildren(...this.partition.offers.map(option));
  }

  /**
   * @param {Job} job
   * @param {Field} field
   */
  range(job, field) {
    const { cluster, partition, offer } = this;
    return (
      offer &&
      range((tried) => faults(cluster, partition, offer, tried), job, field, cluster.most[field])
    );
  }

  /**
   * Moves the fields that the address leaves open to where the job can run.
   * @param {Field[]} fields
   */
  startWithin(fields) {
    const { cluster, partition, offer } = this;
    for (const field of fields) {
      const { job } = this.form.read(cluster.most);
      const isInTheWay =
        offer && faults(cluster, partition, offer, job).some((f) => f.field === field);
      const within = isInTheWay && this.range(job, field);
      const wanted = field === "mem" ? job.mem || 1024 : job[field];
      if (within) this.form.write(field, Math.min(Math.max(wanted, within.least), within.most));
    }
  }

  changed() {
    this.show();
    clearTimeout(this.addressTimer);
    if (!this.ownsAddress) return;
    const keep = () =>
      history.replaceState(history.state, "", `?${this.form.chosen()}${location.hash}`);
    this.addressTimer = window.setTimeout(keep, ADDRESS_DELAY);
  }

  show() {
    const { cluster, partition, offer } = this;
    const { job, invalid } = this.form.read(cluster.most);
    const found = invalid.length === 0 && offer ? faults(cluster, partition, offer, job) : [];
    this.hint("partition", partition.description ?? "");
    for (const field of FIELDS) {
      const isWrong = invalid.includes(field) || found.some((fault) => fault.field === field);
      this.form.control(field)?.setAttribute("aria-invalid", String(isWrong));
      const within = this.range(job, field);
      this.hint(field, within ? rangeInWords(field, within, offer?.unknown[field]) : "");
    }
    const written =
      offer &&
      invalid.length + found.length === 0 &&
      script(partition, offer, job, this.form.typed());
    this.part("script").textContent = written ? written.text : "";
    this.part("script").hidden = this.part("actions").hidden = !written;
    this.part("copied").textContent = "";
    if (written) {
      const unsure = isUncertain(partition, offer, job) ? ["Some of its limits are unknown."] : [];
      const missing = written.missing.map((option) => `Fill in your ${option} before you submit.`);
      this.verdict(true, `This job fits ${partition.name}.`, [
        ...missing,
        ...partition.remarks,
        ...unsure,
      ]);
    } else if (invalid.length > 0) {
      const label = (/** @type {Field} */ field) =>
        this.form.control(field)?.labels?.[0]?.textContent ?? field;
      this.verdict(false, "These fields need a possible number:", invalid.map(label));
    } else {
      this.verdict(
        false,
        `This job cannot run in ${partition.name}:`,
        partition.closed ? [partition.closed] : reasons(found),
      );
    }
    this.showPlaces(invalid.length === 0 ? job : undefined);
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  hint(name, text) {
    const hint = this.form.control(name)?.closest(".cd-field")?.querySelector("small");
    if (hint) hint.textContent = text;
  }

  /**
   * @param {boolean} fits
   * @param {string} headline
   * @param {string[]} details
   */
  verdict(fits, headline, details) {
    const box = this.part("verdict");
    // A screen reader would read an unchanged verdict out again at each key.
    if (box.textContent === headline + details.join("")) return;
    box.dataset["fits"] = String(fits);
    const list =
      details.length > 0
        ? [element("ul", {}, ...details.map((line) => element("li", {}, line)))]
        : [];
    box.replaceChildren(element("strong", {}, headline), ...list);
  }

  /** @param {Job | undefined} job */
  showPlaces(job) {
    const row = (/** @type {Partition} */ partition) => {
      const best = job && !partition.closed ? bestOffer(this.cluster, partition, job) : undefined;
      const answer = element("td");
      if (job && best?.faults.length === 0) {
        const qos = best.offer.named ? ` with QoS ${best.offer.qos}` : "";
        const unsure = isUncertain(partition, best.offer, job)
          ? ", as far as its limits are known"
          : "";
        answer.append(element("b", { class: "cd-yes" }, "Fits"), qos, unsure);
        if (partition !== this.partition || best.offer !== this.offer)
          answer.append(" ", this.useButton(partition, best.offer));
      } else if (job) {
        answer.append(
          element("b", { class: "cd-no" }, "No"),
          `: ${partition.closed ?? reasons(best?.faults ?? []).join("; ")}`,
        );
      }
      return element(
        "tr",
        {},
        element("th", { scope: "row" }, element("code", {}, partition.name)),
        answer,
      );
    };
    this.part("places").replaceChildren(...this.cluster.partitions.map(row));
  }

  /**
   * @param {Partition} partition
   * @param {Offer} offer
   */
  useButton(partition, offer) {
    const button = element(
      "button",
      { type: "button", "aria-label": `Use ${partition.name}` },
      "Use",
    );
    button.addEventListener("click", () => {
      const control = this.form.control("partition");
      if (control) control.value = partition.name;
      this.listOffers(offer.qos);
      this.changed();
      control?.focus();
    });
    return button;
  }

  /** @param {string} text */
  async copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      this.part("copied").textContent = "Copied";
    } catch {
      // Pages served over plain HTTP have no clipboard.
      getSelection()?.selectAllChildren(this.part("script"));
      this.part("copied").textContent = "Selected: now copy it";
    }
  }
}

document.querySelectorAll(".cd-builder").forEach((root, index) => new Builder(root, index === 0));
