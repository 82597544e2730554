/** Made-up prompts, replies and shell output, with the lengths and the escapes of real ones. */
import type { Step, Turn } from '../../e2e/support/writers/script.ts'
import type { Random } from './random.ts'

const english = `the a of to and in is that it for with on this when not but then after before because each only
  parser cache request handler module test build query index buffer stream token session config route schema worker
  queue socket timeout retry error value field record client server layout render state event thread lock file path
  reads writes returns calls checks keeps drops sorts merges skips wraps throws loads updates fails passes moves
  slow stale empty nested shared missing pending invalid async strict final early large small safe`.split(/\s+/)
const chinese =
  `的 了 在 是 和 把 这个 然后 因为 但是 每个 只有 解析器 缓存 请求 模块 测试 构建 查询 索引 缓冲区 会话 配置
  路由 队列 超时 重试 错误 字段 记录 客户端 服务器 状态 事件 线程 文件 路径 读取 写入 返回 调用 检查 合并 跳过 加载 更新
  失败 通过 缓慢 过期 为空 嵌套 共享 缺失 无效 异步 严格 安全`.split(/\s+/)

export class Text {
  /** Occurs in about one reply in ten, and nowhere by chance. */
  readonly commonPhrase: string
  readonly #random: Random
  readonly #cjk: boolean
  /** Output is most of a store's bytes, so it is put together from lines that are made once. */
  readonly #outputLines: string[]

  constructor(random: Random, cjk = false) {
    this.#random = random
    this.#cjk = cjk
    this.commonPhrase = cjk ? '竞态条件' : 'race condition'
    this.#outputLines = Array.from(
      { length: 4000 },
      () => `${this.#path()}:${random.integer(1, 900)}: ${this.words(6)}`,
    )
  }

  words(count: number): string {
    const words = Array.from({ length: count }, () => this.#random.pick(this.#cjk ? chinese : english))
    return words.join(this.#cjk ? '' : ' ')
  }

  sentences(count: number): string {
    const sentence = () => this.words(this.#random.integer(6, 14)).replace(/^./, (first) => first.toUpperCase())
    return Array.from({ length: count }, () => sentence() + (this.#cjk ? '。' : '.')).join(' ')
  }

  turn(): Turn {
    const calls = Array.from({ length: this.#random.integer(0, 4) }, () => this.shell())
    const steps = [{ think: this.sentences(2) }, ...calls, { say: this.reply() }]
    return { prompt: this.sentences(this.#random.integer(1, 3)), steps }
  }

  shell(): Step {
    const lines = Array.from({ length: this.#random.integer(20, 44) }, () => this.#random.pick(this.#outputLines))
    return { shell: `rg -n "${this.words(1)}" ${this.#path()}`, output: lines.join('\n') }
  }

  reply(): string {
    const random = this.#random
    const parts = [
      this.sentences(3),
      `- **${this.words(2)}**: ${this.sentences(1)}\n- \`${this.#path()}\` ${this.words(7)}`,
    ]
    if (random.next() < 0.4)
      parts.push(`\`\`\`ts\nconst ${this.#name()} = await ${this.#name()}("${this.words(2)}")\n\`\`\``)
    if (random.next() < 0.1) parts.push(`${this.words(4)} ${this.commonPhrase} ${this.words(4)}`)
    return [...parts, this.sentences(2)].join('\n\n')
  }

  #name(): string {
    return this.#random.pick(english.slice(22, 60))
  }

  #path(): string {
    return `src/${this.#name()}/${this.#name()}.ts`
  }
}
