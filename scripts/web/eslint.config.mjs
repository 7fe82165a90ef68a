import css from "@eslint/css";
import js from "@eslint/js";
import stylistic from "@stylistic/eslint-plugin";
import globals from "globals";

const layout = stylistic.configs.customize(
  { quotes: "double", semi: true, braceStyle: "1tbs", arrowParens: true });

// Names and paths must never be parsed as markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write"];

export default [
  {
    files: ["**/*.js"],
    languageOptions: { ecmaVersion: 2021, globals: globals.browser },
    plugins: layout.plugins,
    rules: {
      ...js.configs.recommended.rules,
      ...layout.rules,
      "@stylistic/max-len": ["error", 90],
      "@stylistic/multiline-ternary": "off",
      "@stylistic/quote-props": "off",
      "curly": "error",
      "eqeqeq": "error",
      "max-lines-per-function": ["error", 50],
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))],
      "no-shadow": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      ...css.configs.recommended.rules,
      // The variables are defined in colours.css, and the linter sees one file.
      "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
      // A browser that lacks these shows the page as well without them.
      "css/use-baseline": ["error", {
        allowProperties: ["overflow-anchor", "scrollbar-width", "user-select"],
      }],
    },
  },
];
