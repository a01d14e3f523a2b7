import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "public/", "fuzz/", "tests/fixtures/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "max-lines": ["error", 500],
      "max-lines-per-function": ["error", 100],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["tests/**", "tools/**"], languageOptions: { globals: globals.node } },
];
