/** An agent's question, as a form or a link for the user. */
import type { CreateElicitationRequest } from '@agentclientprotocol/sdk/unstable'
import { z } from 'zod'
import type { Choice, FormField, OpenRequest } from '../../../shared/live'

const text = z.string().optional().catch(undefined)
const number = z.number().optional().catch(undefined)
const titled = z.array(z.object({ const: z.string(), title: text, description: text })).nullish()
const choices = z.object({ enum: z.array(z.string()).nullish(), oneOf: titled, anyOf: titled })

const property = choices.extend({
  type: z.string(),
  title: text,
  description: text,
  minimum: number,
  maximum: number,
  default: z.unknown().optional(),
  items: choices.optional(),
  _meta: z.record(z.string(), z.unknown()).nullish(),
})

const question = z.discriminatedUnion('mode', [
  z.object({ mode: z.literal('url'), url: z.string() }),
  z.object({
    mode: z.literal('form'),
    requestedSchema: z.object({
      description: text,
      properties: z.record(z.string(), property).default({}),
      required: z.array(z.string()).nullish(),
    }),
  }),
])

/** The schema has no word for a secret, so adapters mark one under their own name in `_meta`. */
const secret = z.object({ isSecret: z.literal(true) })

/** Undefined for a kind of question that Rejoin cannot show. */
export function toRequest(id: string, request: CreateElicitationRequest): OpenRequest | undefined {
  const { data } = question.safeParse(request)
  const { message } = request
  if (data?.mode !== 'form') return data && { id, type: 'url', message, url: data.url }
  const { description, properties, required } = data.requestedSchema
  const fields = Object.entries(properties).map(([name, schema]) => toField(name, schema, required?.includes(name)))
  return { id, type: 'form', message, description, fields }
}

function toField(id: string, schema: z.infer<typeof property>, required = false): FormField {
  const common = { id, label: schema.title ?? id, description: schema.description, required }
  const initial = <T>(type: z.ZodType<T>) => type.safeParse(schema.default).data
  switch (schema.type) {
    case 'boolean':
      return { ...common, type: 'boolean', initial: initial(z.boolean()) }
    case 'number':
    case 'integer': {
      const range = { integer: schema.type === 'integer', min: schema.minimum, max: schema.maximum }
      return { ...common, ...range, type: 'number', initial: initial(z.number()) }
    }
    case 'array':
      return {
        ...common,
        type: 'choices',
        choices: choicesOf(schema.items ?? {}),
        initial: initial(z.string().array()),
      }
    default: {
      const offered = choicesOf(schema)
      if (offered.length > 0) return { ...common, type: 'choice', choices: offered, initial: initial(z.string()) }
      const isSecret = Object.values(schema._meta ?? {}).some((marks) => secret.safeParse(marks).success)
      return { ...common, type: 'text', secret: isSecret, initial: initial(z.string()) }
    }
  }
}

function choicesOf(schema: z.infer<typeof choices>): Choice[] {
  const entries: NonNullable<z.infer<typeof titled>> =
    schema.oneOf ?? schema.anyOf ?? schema.enum?.map((value) => ({ const: value })) ?? []
  return entries.map(({ const: value, title, description }) => ({ value, name: title ?? value, description }))
}
