/**
 * Finds where a folder uses something of the kit's that a game could not.
 *
 * @module
 */

import { fileURLToPath } from "node:url";
import ts from "npm:typescript@5.9.3";
import { keyOf, type Survey } from "./public_names.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/**
 * For each file, the names that it takes from outside its top-level folder and that are not public. An
 * import must be an export of an entry point, and a member must be one that the survey reached.
 * `sources` gives each file's text by its absolute path, and need not be what is on the disk.
 */
export function findPrivateUses(
  sources: ReadonlyMap<string, string>,
  { exported, members }: Survey,
): Map<string, string[]> {
  const program = compile(sources), checker = program.getTypeChecker();

  const resolve = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

  function propertiesOf(type: ts.Type | undefined, name: string): ts.Symbol[] {
    const kinds = type?.isUnion() ? type.types : type ? [type] : [];
    return kinds.flatMap((kind) => kind.getProperty(name) ?? []);
  }

  /** The hook that a call such as `seam.hook("before-cut", …)` names. */
  function keysNamedBy(call: ts.CallExpression, name: string): ts.Symbol[] {
    const parameters = checker.getResolvedSignature(call)?.getDeclaration()?.typeParameters ?? [];
    return parameters.flatMap(({ constraint }) =>
      constraint && ts.isTypeOperatorNode(constraint)
        ? propertiesOf(checker.getTypeFromTypeNode(constraint.type), name)
        : []
    );
  }

  /** What a name in the code stands for. */
  function meaningsOf(name: ts.Identifier | ts.StringLiteral): ts.Symbol[] {
    const { parent, text } = name;
    if (
      ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent) &&
      (parent.propertyName ?? parent.name) === name
    ) {
      return propertiesOf(checker.getTypeAtLocation(parent.parent), text);
    }
    if (
      ts.isObjectLiteralElement(parent) && ts.isObjectLiteralExpression(parent.parent) &&
      parent.name === name
    ) {
      return propertiesOf(checker.getContextualType(parent.parent), text);
    }
    if (ts.isStringLiteral(name) && ts.isCallExpression(parent)) return keysNamedBy(parent, text);

    const symbol = checker.getSymbolAtLocation(name);
    return symbol ? [resolve(symbol)] : [];
  }

  function isPublic(declaration: ts.Declaration, name: ts.Node): boolean {
    // A namespace, such as `vec`, is judged by each member that is taken from it.
    if (ts.isSourceFile(declaration)) {
      const { parent } = name;
      return ts.isImportSpecifier(parent) || ts.isImportDeclaration(parent) ||
        ts.isExportDeclaration(parent) && parent.exportClause !== undefined ||
        ts.isPropertyAccessExpression(parent) && parent.expression === name;
    }
    return exported.has(keyOf(declaration)) || members.has(keyOf(declaration));
  }

  function usesIn(file: ts.SourceFile): string[] {
    const folder = file.fileName.slice(0, file.fileName.indexOf("/", ROOT.length) + 1),
      found = new Set<string>();

    function isForeign(declaration: ts.Declaration): boolean {
      const home = declaration.getSourceFile();
      return !home.fileName.startsWith(folder) && !program.isSourceFileDefaultLibrary(home);
    }

    function visit(node: ts.Node): void {
      if (ts.isIdentifier(node) || ts.isStringLiteral(node)) {
        const foreign = meaningsOf(node).flatMap((symbol) => symbol.declarations ?? [])
          .filter(isForeign);
        if (foreign.some((declaration) => !isPublic(declaration, node))) found.add(node.text);
      }
      // A member of something with no type could be anything.
      if (
        ts.isPropertyAccessExpression(node) &&
        checker.getTypeAtLocation(node.expression).flags & ts.TypeFlags.Any
      ) {
        found.add(node.name.text);
      }
      ts.forEachChild(node, visit);
    }

    visit(file);
    return [...found].sort();
  }

  return new Map([...sources.keys()].map((path) => [path, usesIn(program.getSourceFile(path)!)]));
}

function compile(sources: ReadonlyMap<string, string>): ts.Program {
  const options: ts.CompilerOptions = {
    module: ts.ModuleKind.Preserve,
    target: ts.ScriptTarget.ESNext,
    allowImportingTsExtensions: true,
    strict: true,
    types: [],
  };
  const host = ts.createCompilerHost(options), { readFile } = host;
  host.readFile = (path) => sources.get(path) ?? readFile(path);
  return ts.createProgram([...sources.keys()], options, host);
}
