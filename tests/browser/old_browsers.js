/** An ESLint rule that refuses any built-in name which one of the oldest supported browsers lacks. */

import { createRequire } from "node:module";

const compatibility = createRequire(import.meta.url)("@mdn/browser-compat-data");

// As in docs/browsers.md.
const OLDEST = { safari: 15.4, safari_ios: 15.4, chrome: 110, firefox: 115 };

/** MDN's entry for a member of a type, such as `requestSubmit` of `HTMLFormElement`. */
function entryOfMember(typeName, name) {
  const type = typeName.replace(/^Readonly|Constructor$/, "");
  const members = compatibility.api[type] ?? compatibility.javascript.builtins[type];
  return members?.[name] ?? members?.[`${name}_static`];
}

function entryOfGlobal(name) {
  const { api, javascript } = compatibility;
  return api[name] ?? api.Window[name] ?? javascript.builtins[name];
}

/** The names of a type and of all that it extends. */
function ancestry(type) {
  if (type.isUnion()) return type.types.flatMap(ancestry);
  const bases = (type.target ?? type).getBaseTypes() ?? [];
  return [type.symbol?.name ?? "", ...bases.flatMap(ancestry)];
}

function browsersWithout(entry) {
  return Object.entries(OLDEST).filter(([browser, oldest]) => {
    const ways = [entry.__compat.support[browser]].flat().filter((way) => !way.flags && !way.prefix);
    return !ways.some((way) => parseFloat(String(way.version_added).replace("≤", "")) <= oldest);
  });
}

export const supportedFeatures = {
  create(context) {
    const services = context.sourceCode.parserServices;
    const checker = services.program.getTypeChecker();

    function check(node, entry) {
      const lacking = entry?.__compat ? browsersWithout(entry) : [];
      if (!lacking.length) return;
      const browsers = lacking.map((browser) => browser.join(" ")).join(", ");
      context.report({ node, message: `${node.name} is missing from ${browsers}.` });
    }

    return {
      "MemberExpression[computed=false]"({ object, property }) {
        const type = checker.getApparentType(services.getTypeAtLocation(object));
        const typeNames = [...ancestry(type), object.name ?? ""];
        const entries = typeNames.map((name) => entryOfMember(name, property.name));
        check(property, entries.find(Boolean));
      },
      Program(program) {
        const scope = context.sourceCode.getScope(program);
        const uses = [...scope.through, ...scope.variables.flatMap((name) => name.references)];
        for (const { identifier } of uses) check(identifier, entryOfGlobal(identifier.name));
      },
    };
  },
};
