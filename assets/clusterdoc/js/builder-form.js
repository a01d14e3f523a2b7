// The fields of the job builder: as a job, and as the query of the page's address.

import { FIELDS, LEAST } from "./builder-bounds.js";

/** @typedef {import("./builder-bounds.js").Field} Field */
/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

export class JobForm {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.controls = /** @type {Control[]} */ ([...form.querySelectorAll("input, select")]);
  }

  /** @param {string} name */
  control(name) {
    return this.controls.find((control) => control.name === name);
  }

  /** @param {string} name */
  value(name) {
    return this.control(name)?.value ?? "";
  }

  /**
   * The units of a field, each with its size in MiB or minutes.
   * @param {Field} field
   */
  units(field) {
    const options = this.control(`${field}_unit`)?.querySelectorAll("option") ?? [];
    return [...options].map((option) => ({ option, factor: Number(option.dataset["factor"]) }));
  }

  /**
   * The job, and the fields that do not hold a possible value.
   * @param {Record<Field, number>} most
   */
  read(most) {
    const job = {
      ...LEAST,
      gpuType: this.value("gpu_type"),
      features: this.chosen().getAll("feature"),
    };
    const invalid = FIELDS.filter((field) => {
      const unit = this.units(field).find(({ option }) => option.selected);
      const typed = Number(this.value(field));
      // To a millionth first, because 0.1 hours is a little over 6 minutes in binary.
      const amount = unit ? Math.ceil(Number((typed * unit.factor).toFixed(6))) : typed;
      const isValid =
        !this.control(field)?.validity.badInput &&
        typed >= 0 &&
        Number.isInteger(amount) &&
        amount >= LEAST[field] &&
        amount <= most[field];
      if (isValid) job[field] = amount;
      return !isValid;
    });
    return { job, invalid };
  }

  /**
   * Sets a field, in the largest unit that gives a whole number.
   * @param {Field} field
   * @param {number} amount
   */
  write(field, amount) {
    const whole = this.units(field).filter(({ factor }) => amount % factor === 0);
    const [unit] = whole.sort((a, b) => b.factor - a.factor);
    if (unit) unit.option.selected = true;
    const control = this.control(field);
    if (control) control.value = String(amount / (unit?.factor ?? 1));
  }

  /** What the reader typed for options, by the option's name. */
  typed() {
    const asked = this.controls.filter(({ name }) => name.startsWith("ask_"));
    return new Map([
      ["job-name", this.value("name")],
      ["account", this.value("account")],
      ...asked.map(({ name, value }) => /** @type {[string, string]} */ ([name.slice(4), value])),
    ]);
  }

  /** Every field that is filled in. */
  chosen() {
    const query = new URLSearchParams();
    for (const control of this.controls) {
      const isOff =
        control instanceof HTMLInputElement && control.type === "checkbox" && !control.checked;
      const isBareUnit = control.name.endsWith("_unit") && !this.value(control.name.slice(0, -5));
      if (control.value && !isOff && !isBareUnit) query.append(control.name, control.value);
    }
    return query;
  }

  /**
   * Fills the form in. A choice that the form does not have is passed over.
   * @param {URLSearchParams} query
   */
  restore(query) {
    for (const control of this.controls) {
      const values = query.getAll(control.name);
      if (control instanceof HTMLSelectElement) {
        const option = [...control.options].find(({ value }) => values.includes(value));
        if (option) option.selected = true;
      } else if (control.type === "checkbox") {
        control.checked = values.includes(control.value);
      } else if (values.length > 0) {
        control.value = values[0];
      }
    }
  }
}
