export const codex = {
  goal: 'Goal',
}
