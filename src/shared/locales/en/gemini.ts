export const gemini = {
  turnDropped: 'Gemini CLI dropped this unfinished turn, so the model no longer sees it.',
  hooksSkipped:
    'Gemini CLI runs your BeforeTool hooks only in a terminal. So here it asks you before each tool that they would check.',
  hooksUnmatched:
    'Gemini CLI runs your BeforeTool hooks only in a terminal, and this machine’s policies keep Rejoin from having it ask you instead. Continue in a terminal.',
  noAutoEdit:
    'Outside a terminal, Auto Edit would pass over your rules for edits and fetches. So it is not offered here.',
  wouldDelete:
    'Gemini CLI would delete this session as it starts, since it is past general.sessionRetention. Raise that setting, or copy the resume command and send one message in a terminal.',
}
