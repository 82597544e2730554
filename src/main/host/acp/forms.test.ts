import { expect, test } from 'vitest'
import { toRequest } from './forms'

test('every kind of field becomes one that the window can show', () => {
  const properties = {
    token: { type: 'string', title: 'Token', _meta: { vendor: { isSecret: true } } },
    colour: { type: 'string', enum: ['red'], default: 'red' },
    sizes: { type: 'array', items: { anyOf: [{ const: 's', title: 'Small' }] } },
    count: { type: 'integer', minimum: 1, maximum: null, default: 'many' },
    sure: { type: 'boolean', default: true },
    novel: { type: 'hologram' },
  }
  const request = toRequest('1', {
    mode: 'form',
    message: 'Tell',
    requestedSchema: { properties, required: ['token'] },
  })
  expect(request.fields).toMatchObject([
    { type: 'text', label: 'Token', secret: true, required: true },
    { type: 'choice', label: 'colour', choices: [{ value: 'red', name: 'red' }], initial: 'red', required: false },
    { type: 'choices', choices: [{ value: 's', name: 'Small' }] },
    { type: 'number', integer: true, min: 1, max: undefined, initial: undefined },
    { type: 'boolean', initial: true },
    { type: 'text', secret: false },
  ])
})

test('a link is passed on, and an unknown kind of question is not', () => {
  expect(toRequest('1', { mode: 'url', message: 'Open', url: 'https://example.com' })).toMatchObject({ type: 'url' })
  expect(toRequest('1', { mode: 'telepathy', message: 'Think' })).toBeUndefined()
})
