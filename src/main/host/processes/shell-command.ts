/** Commands for the user to paste: for PowerShell on Windows, and elsewhere for sh, zsh and fish alike. */

export function shellCommand(words: readonly string[], cwd?: string, platform = process.platform): string {
  if (platform === 'win32') {
    const command = `& ${words.map(quoteForPowerShell).join(' ')}`
    return cwd ? `Set-Location -LiteralPath ${quoteForPowerShell(cwd)}; if ($?) { ${command} }` : command
  }
  const command = words.map(quote).join(' ')
  return cwd ? `cd ${quote(cwd)} && ${command}` : command
}

/** Fish reads a backslash inside single quotes as an escape, so that goes outside them too. */
export function quote(word: string): string {
  return /^[\w@+:,./-]+$/.test(word) ? word : `'${word.replaceAll(/['\\]/g, String.raw`'\$&'`)}'`
}

/** PowerShell takes typographic single quotes for plain ones. */
function quoteForPowerShell(word: string): string {
  return `'${word.replaceAll(/['‘’‚‛]/g, '$&$&')}'`
}
