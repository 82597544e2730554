export const git = {
  missing: 'Git was not found. Install it, or put it on the PATH of your login shell.',
  failed: 'Git could not do that.',
  tooMuch: 'Git’s answer is larger than 256 MB.',
}
