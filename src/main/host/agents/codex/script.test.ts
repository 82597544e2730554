import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { callsIn } from './script'

test.for([
  ['await tools.a({cmd:"say \\"hi\\"", "n": 2, ok: true,})', [{ cmd: 'say "hi"', n: 2, ok: true }]],
  ["const cmd = 'x' + `\\u4e2d\\n`; tools.a({ cmd })", [{ cmd: 'x中\n' }]],
  ['const patch = ["a", "b"].join("\\n"); const r = await tools.a(patch)', ['a\nb']],
  ['tools.a(String.raw`a\\n`)', ['a\\n']],
  ['Promise.all([tools.a("1"), tools.a("2")])', ['1', '2']],
  ['// tools.a("no")\ntext("tools.a(1)") /* tools.a(2) */', []],
  [
    'tools.a({ cmd: `cat ${name}` }); tools.a("x" + y); tools.a("x".repeat(2))',
    [{ cmd: undefined }, undefined, undefined],
  ],
  ['let cmd = "a"; cmd += "b"; tools.a(cmd)', [undefined]],
] as const)('%s', ([script, inputs]) => {
  expect(callsIn(script).map(({ input }) => input)).toEqual(inputs)
})

test('any text that JSON can write is read back, and a script that is cut anywhere is still read', async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: 'binary' }), fc.nat(60), async (cmd, length) => {
      const script = `text(await tools.exec_command(${JSON.stringify({ cmd })}))`
      expect(callsIn(script)).toEqual([{ tool: 'exec_command', input: { cmd } }])
      expect(callsIn(script.slice(0, length)).length).toBeLessThan(2)
    }),
    { seed: 1 },
  )
})
