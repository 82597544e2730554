import { expect, test } from 'vitest'
import { parseProcStat, procStat } from './proc-stat'

const stat = (state, threads) =>
  `71 (a) b (c) ${state} 70 69 69 0 -1 4228108 9 0 0 0 3 1 0 0 20 0 ${threads} 0 4711 0 0\n`

test('a process has not ended while any of its threads is left', () => {
  const live = { parent: 70, group: 69, name: 'a) b (c', startTicks: 4711 }
  expect(parseProcStat(stat('S', 1))).toEqual(live)
  expect(parseProcStat(stat('Z', 9))).toEqual(live)
  expect(parseProcStat(stat('Z', 1))).toBeUndefined()
})

test.runIf(process.platform === 'linux')('reads a real process', () => {
  expect(procStat(process.pid)).toMatchObject({ parent: process.ppid })
  expect(procStat(2 ** 30)).toBeUndefined()
})
