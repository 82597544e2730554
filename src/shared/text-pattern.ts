/** Matches a text literally, in any case. */
export function textPattern(text: string, flags = ''): RegExp {
  return new RegExp(text.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'), `iu${flags}`)
}
