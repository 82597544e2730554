/**
 * What `sh` runs on the other machine. It says what is there, takes in what is missing, and becomes the host's link.
 * It is one compound command that ends in `exit`, so nothing that is sent after it can be read as a command.
 */
import { farFolder } from '../../shared/machines'

export interface FarNames {
  /** Begins each line of the script's, so that whatever a profile prints is told apart. */
  mark: string
  app: string
  node: string
}

/** The host reaches into zlib in a way that has been tested with these only. */
const isUsableNode = 'const [a,b]=process.versions.node.split(".");process.exit(a==24&&b>=14?0:1)'

/** The names hold only letters, digits, dots and dashes. */
export function farScript({ mark, app, node }: FarNames): string {
  return `{
say() { printf '\\n%s %s\\n' ${mark} "$*"; }
home=$HOME/${farFolder}
system=$(uname -sm | tr ' ' -)
app=$home/${app}-$system
own=$home/${node}-$system
partial=$home/partial-$$
trap 'rm -rf "$partial"' EXIT
trap exit HUP PIPE TERM
node=$own/bin/node
if [ ! -x "$node" ] && found=$(command -v node) && "$found" -e '${isUsableNode}' </dev/null >/dev/null 2>&1
then node=$found
fi
say "$system" $([ -d "$app" ] || echo app) $([ -x "$node" ] || echo node)
while read -r verb first second; do
  case $verb in
    put)
      (umask 077; mkdir -p "$partial/$first") || exit
      say ready
      head -c "$second" | tar -xzf - -o --strip-components=1 -C "$partial/$first" || exit
      say done ;;
    keep)
      if [ "$first" = node ]; then target=$own; "$partial/bin/node" -v </dev/null >/dev/null || exit; else target=$app; fi
      [ -d "$target" ] || mv "$partial" "$target" || exit
      rm -rf "$partial"
      say done ;;
    run)
      touch -c "$app" "$own"
      exec "$node" "$app/out/main/far.js" ${mark} $first $second ;;
    remove)
      [ ! -d "$app" ] || [ ! -x "$node" ] || "$node" "$app/out/main/far.js" ${mark} $first $second </dev/null || exit
      rm -rf "$home" && say done
      exit ;;
  esac
done
exit
}
`
}
