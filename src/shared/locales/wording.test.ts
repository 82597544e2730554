import { expect, test } from 'vitest'
import * as zh from './zh'

test('Chinese has one word for agent, 智能体', () => {
  const sentences = JSON.stringify(zh, null, 1).split('\n')
  // A network proxy is 代理服务器.
  expect(sentences.filter((sentence) => /代理(?!服务器)/.test(sentence))).toEqual([])
})
