import { type DemoProject, fenced, paragraphs, plan } from '../project.ts'

const readings = `import csv
from datetime import datetime


def load(path):
    with open(path) as file:
        rows = list(csv.DictReader(file))
    return [(datetime.fromisoformat(row["time"]), float(row["height"])) for row in rows]
`

const peaks = `def high_tides(readings):
    triples = zip(readings, readings[1:], readings[2:])
    return [now for before, now, after in triples if before[1] < now[1] > after[1]]
`

const steps = ['Read the arguments', 'Print one high tide a line', 'Document the command']

export const tideTables: DemoProject = {
  name: 'tide-tables',
  files: {
    'AGENTS.md': 'Standard library only. Times are UTC, heights are metres.\n',
    'tides/readings.py': readings,
    'tides/peaks.py': peaks,
    'data/harbour.csv':
      'time,height\n2026-03-01T05:00,3.8\n2026-03-01T06:00,4.2\n2026-03-01T07:00,4.2\n2026-03-01T08:00,3.6\n',
  },
  sessions: [
    {
      agent: 'codex',
      title: 'Add a command line for high tides',
      hoursAgo: 0.7,
      turns: [
        {
          prompt: 'Give this a command line: python -m tides FILE should print the high tides.',
          steps: [
            plan(0, steps),
            {
              write: 'tides/__main__.py',
              content: `import sys

from .peaks import high_tides
from .readings import load

for time, height in high_tides(load(sys.argv[1])):
    print(f"{time:%a %d %b %H:%M}  {height:.1f} m")
`,
            },
            { shell: 'python3 -m tides data/harbour.csv', output: 'Sun 01 Mar 06:00  4.2 m' },
            { write: 'README.md', content: '# tide-tables\n\n    python3 -m tides data/harbour.csv\n' },
            plan(3, steps),
            {
              say: paragraphs(
                'Added `tides/__main__.py`, and a line in the README.',
                fenced('console', '$ python3 -m tides data/harbour.csv\nSun 01 Mar 06:00  4.2 m'),
              ),
            },
          ],
        },
      ],
    },
    {
      agent: 'dsh',
      title: '修复带 BOM 的 CSV 读取失败',
      hoursAgo: 1.5,
      turns: [
        {
          prompt: '用 Excel 导出的 CSV 一读就报 KeyError: time，帮我看看。',
          steps: [
            { think: 'Excel 导出的 UTF-8 文件带 BOM，第一列的列名会多出一个不可见字符。' },
            { read: 'tides/readings.py', content: readings },
            {
              edit: 'tides/readings.py',
              from: '    with open(path) as file:',
              to: '    with open(path, encoding="utf-8-sig", newline="") as file:',
            },
            {
              say: '原因是文件开头的 **BOM**：第一列的列名变成了 `\\ufefftime`。改用 `utf-8-sig` 之后，带不带 BOM 都能正常读取。',
            },
          ],
        },
      ],
    },
    {
      agent: 'claude',
      title: 'High tide missed when two readings tie',
      hoursAgo: 30,
      turns: [
        {
          prompt: 'No high tide is found for 1 March, although the water clearly peaks at 4.2 m.',
          steps: [
            { read: 'tides/peaks.py', content: peaks },
            {
              edit: 'tides/peaks.py',
              from: '    return [now for before, now, after in triples if before[1] < now[1] > after[1]]',
              to: '    return [now for before, now, after in triples if before[1] < now[1] >= after[1]]',
            },
            {
              say: 'The readings at 06:00 and 07:00 are both 4.2 m, so neither was strictly the highest. A flat top now counts from its first reading.',
            },
          ],
        },
      ],
    },
    {
      agent: 'codex',
      title: 'Port the loader to pandas',
      branch: 'pandas',
      hoursAgo: 220,
      turns: [
        {
          prompt: 'Port the loader to pandas.',
          steps: [{ read: 'tides/readings.py', content: readings }],
          cancelled: true,
        },
        {
          prompt: 'Wait, is it even worth the dependency?',
          steps: [
            {
              say: 'No. A year of hourly readings is under 9,000 rows, and `AGENTS.md` asks for the standard library only.',
            },
          ],
        },
      ],
    },
  ],
}
