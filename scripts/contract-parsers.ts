/** Writes zod parsers from the host contract's types, so that the contract is declared once. */
import { resolve } from 'node:path'
import { API, SymbolFlags, type Type, TypeFlags } from 'typescript/sync'

const entry = resolve('src/shared/ipc/sent.ts')
const moduleId = 'virtual:contract-parsers'
const sessionKeyType = '`${string}:${string}`'

export function contractParsers() {
  return {
    name: 'contract-parsers',
    resolveId: (id: string) => (id === moduleId ? `\0${id}` : undefined),
    load: (id: string) => (id === `\0${moduleId}` ? writeParsers() : undefined),
  }
}

function writeParsers(): string {
  const api = new API()
  try {
    const program = api.createProgram([entry], { strict: true, types: [] })
    const { checker } = program.getProject()
    const [sent] = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))
    const names = new Map<number, string>()
    const written = new Set<string>()
    const lines: string[] = []
    const has = (type: Type, flags: TypeFlags) => (type.flags & flags) !== 0
    const valueOf = (type: Type) => JSON.stringify(type.value)

    /** Each type is written once. One that holds itself is referred to lazily. */
    function parserOf(type: Type): string {
      const known = names.get(type.id)
      if (known) return written.has(known) ? known : `z.lazy(() => ${known})`
      const name = `parser${names.size}`
      names.set(type.id, name)
      lines.push(`const ${name} = ${expression(type)}`)
      written.add(name)
      return name
    }

    function expression(type: Type): string {
      if (has(type, TypeFlags.Any | TypeFlags.Unknown)) return 'leaves.unknown'
      if (has(type, TypeFlags.Void | TypeFlags.Undefined | TypeFlags.Never)) return 'z.undefined().optional()'
      if (has(type, TypeFlags.Null)) return 'z.null()'
      if (type.isTemplateLiteralType() && checker.typeToString(type) === sessionKeyType) return 'leaves.sessionKey'
      if (has(type, TypeFlags.String | TypeFlags.TemplateLiteral)) return 'z.string()'
      if (has(type, TypeFlags.Number)) return 'leaves.number'
      if (type.isLiteralType()) return `z.literal(${valueOf(type)})`
      if (type.isUnionType()) return union(type.getTypes())
      if (checker.isArrayType(type)) return `z.array(${parserOf(checker.getTypeArguments(type)[0])})`
      if (type.isTupleType()) return `z.tuple([${checker.getTypeArguments(type).map(parserOf).join()}])`
      const [index] = type.getIndexInfos()
      if (index) return `z.record(${parserOf(index.keyType)}, ${parserOf(index.valueType)})`
      if (type.getCallSignatures().length > 0) throw new Error(`${checker.typeToString(type)} is not plain data`)
      return `z.object({${type.getProperties().map(field).join()}})`
    }

    function field(property): string {
      const type = checker.getTypeOfSymbol(property)
      const isMachine = property.name === 'machine' && has(type.getNonNullableType(), TypeFlags.String)
      const optional = property.flags & SymbolFlags.Optional && !isMachine ? '.optional()' : ''
      return `${JSON.stringify(property.name)}: ${isMachine ? 'leaves.machine' : parserOf(type)}${optional}`
    }

    function union(all: readonly Type[]): string {
      const members = all.filter((type) => !has(type, TypeFlags.Undefined | TypeFlags.Void))
      const optional = members.length < all.length ? '.optional()' : ''
      if (members.length === 1) return parserOf(members[0]) + optional
      if (members.every((type) => type.isLiteralType())) return `z.literal([${members.map(valueOf).join()}])${optional}`
      const tagsOf = (type: Type, name: string) => {
        const property = type.getProperty(name)
        const tag = property && checker.getTypeOfSymbol(property)
        return (tag?.isUnionType() ? tag.getTypes() : [tag]).map((one) => one?.isStringLiteralType() && one.value)
      }
      const tag = ['type', 'kind'].find((name) => {
        const tags = members.flatMap((type) => tagsOf(type, name))
        return tags.every(Boolean) && new Set(tags).size === tags.length
      })
      // An object loses the fields that its parser does not know, so the one that knows most is tried first.
      const parsers = members.toSorted((a, b) => b.getProperties().length - a.getProperties().length).map(parserOf)
      return (tag ? `z.discriminatedUnion('${tag}', [${parsers.join()}])` : `z.union([${parsers.join()}])`) + optional
    }

    const whole = parserOf(checker.getDeclaredTypeOfSymbol(sent))
    return `import { z } from 'zod'\nexport default (leaves) => {\n${lines.join('\n')}\nreturn ${whole}.shape\n}`
  } finally {
    api.close()
  }
}
