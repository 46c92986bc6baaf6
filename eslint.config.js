import css from "@eslint/css";
import js from "@eslint/js";
import typedParser from "@typescript-eslint/parser";
import globals from "globals";

import { supportedFeatures } from "./tests/browser/old_browsers.js";

const PARTICIPANTS = "static/{board,lib,live,participant,screens}";
const START = "static/participant/start.js";

// Safari 15.4, Chrome 110 and Firefox 115 have all CSS up to 2021. Of what came later, they have
// the following, or lose only a nicety without it.
const LATER_CSS = {
  allowProperties: [
    ...["accent-color", "appearance", "color-scheme", "forced-color-adjust"],
    ...["outline", "resize", "user-select"],
  ],
  allowPropertyValues: { "overflow-wrap": ["anywhere"], "font-family": ["ui-monospace"] },
  allowSelectors: ["backdrop", "focus-visible"],
  allowUnits: ["svh"],
};

export default [
  { ignores: [".venv*/", "firstplay-data/"] },
  {
    files: ["**/*.js"],
    languageOptions: { globals: globals.browser, ecmaVersion: 2022 },
    rules: { ...js.configs.recommended.rules, eqeqeq: "error", "prefer-const": "error" },
  },
  {
    files: [`${PARTICIPANTS}/*.js`],
    ignores: [START],
    languageOptions: { parser: typedParser, parserOptions: { project: true } },
    plugins: { browsers: { rules: { "supported-features": supportedFeatures } } },
    rules: { "browsers/supported-features": "error" },
  },
  { files: [START], languageOptions: { ecmaVersion: 5, sourceType: "script" } },
  {
    files: [`${PARTICIPANTS}/*.css`],
    language: "css/css",
    plugins: { css },
    rules: { "css/use-baseline": ["error", { available: 2021, ...LATER_CSS }] },
  },
];
