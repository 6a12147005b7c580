/**
 * Lists every name that a game can use: each export, and the members of every type that an export
 * leads to. `deno run -A tools/public_names.ts` adds the new ones to the list that the tests
 * compare with. It takes none away: a name that has gone stays listed, and fails the tests.
 *
 * @module
 */

import { fileURLToPath } from "node:url";
import ts from "npm:typescript@5.9.3";
import config from "../deno.json" with { type: "json" };

export const SNAPSHOT = new URL("../tests/project/public_names.txt", import.meta.url);

/** The public API, as far as it can be told from declarations. */
export interface Survey {
  /** One line for each name, sorted. */
  names: string[];
  /** Exports and members of interfaces that have no doc comment. */
  undocumented: string[];
  /** Declarations that say `any`. */
  untyped: string[];
  /** The declarations that a game can import, each by its `keyOf`. */
  exported: ReadonlySet<string>;
  /** The declarations of the members that are listed in `names`, likewise. */
  members: ReadonlySet<string>;
}

/** What tells a declaration from all others, in any program that holds its file. */
export function keyOf(declaration: ts.Node): string {
  return `${declaration.getSourceFile().fileName}:${declaration.getStart()}`;
}

export function surveyPublicNames(): Survey {
  const entries = Object.entries(config.exports).map(([name, path]) => {
    return {
      name: `ropekit${name.slice(1)}`,
      path: fileURLToPath(new URL(`../${path}`, import.meta.url)),
    };
  });
  const program = ts.createProgram(entries.map(({ path }) => path), {
    module: ts.ModuleKind.Preserve,
    allowImportingTsExtensions: true,
    noLib: true,
    types: [],
  });
  const checker = program.getTypeChecker();
  const names = new Set<string>(), undocumented = new Set<string>(), untyped = new Set<string>();
  const exports = new Set<string>(), members = new Set<string>();
  const seen = new Set<ts.Symbol>();

  const resolve = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

  function visitSymbol(symbol: ts.Symbol, name = symbol.name): void {
    if (seen.has(symbol)) return;
    seen.add(symbol);

    for (const declaration of symbol.declarations ?? []) {
      if (ts.isSourceFile(declaration)) visitModule(symbol, `${name}.`);
      else if (!ts.isTypeParameterDeclaration(declaration)) visitNode(declaration, name);
    }
  }

  function visitModule(module: ts.Symbol, prefix: string): void {
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = resolve(exported), isNamespace = symbol.declarations?.some(ts.isSourceFile);
      names.add(prefix + exported.name);
      for (const declaration of symbol.declarations ?? []) exports.add(keyOf(declaration));
      if (!isNamespace && symbol.getDocumentationComment(checker).length === 0) {
        undocumented.add(prefix + exported.name);
      }
      visitSymbol(symbol, exported.name);
    }
  }

  function visitNode(node: ts.Node, path: string): void {
    if (ts.isBlock(node)) return;
    if (ts.getJSDocTags(node).some(({ tagName }) => tagName.text === "internal")) return;
    if (node.kind === ts.SyntaxKind.AnyKeyword) untyped.add(path);

    if ((ts.isTypeElement(node) || ts.isClassElement(node)) && node.name) {
      if (ts.isPrivateIdentifier(node.name)) return;
      path += `.${node.name.getText().replaceAll('"', "")}`;
      names.add(path);
      members.add(keyOf(node));
      if (!ts.isTypeLiteralNode(node.parent) && ts.getJSDocCommentsAndTags(node).length === 0) {
        undocumented.add(path);
      }
    }
    // Reasons, modes and codes are names too.
    if (
      ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal) &&
      ts.isUnionTypeNode(node.parent)
    ) {
      names.add(`${path} = ${node.literal.getText()}`);
    }

    const reference = ts.isTypeReferenceNode(node)
      ? node.typeName
      : ts.isExpressionWithTypeArguments(node)
      ? node.expression
      : undefined;
    const symbol = reference && checker.getSymbolAtLocation(reference);
    if (symbol) visitSymbol(resolve(symbol));

    ts.forEachChild(node, (child) => visitNode(child, path));
  }

  for (const { name, path } of entries) {
    visitModule(checker.getSymbolAtLocation(program.getSourceFile(path)!)!, `${name}: `);
  }
  return {
    names: [...names].sort(),
    undocumented: [...undocumented],
    untyped: [...untyped],
    exported: exports,
    members,
  };
}

/** Adds names to a list, keeps all that it had, and returns those of them that are gone. */
export function appendNames(list: URL | string, names: readonly string[]): string[] {
  const promised = Deno.readTextFileSync(list).split("\n").filter(Boolean);
  Deno.writeTextFileSync(list, `${[...new Set([...promised, ...names])].sort().join("\n")}\n`);
  return promised.filter((name) => !names.includes(name));
}

if (import.meta.main) {
  const gone = appendNames(SNAPSHOT, surveyPublicNames().names);
  for (const name of gone) console.error(`Promised, and no longer there: ${name}`);
  Deno.exitCode = gone.length > 0 ? 1 : 0;
}
