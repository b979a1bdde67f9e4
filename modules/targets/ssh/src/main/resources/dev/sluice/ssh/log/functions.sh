# What LogScript calls on a host. It needs a POSIX sh, awk and grep, and writes no file.
# Sluice sets the query's variables and the awk programs before it.
LC_ALL=C
export LC_ALL
PATH=$PATH:/usr/bin:/bin
unset GREP_OPTIONS GZIP
# Whatever the login's own start-up files printed comes before this line.
echo sluice-log >&2
awk=$(command -v mawk || command -v awk)
newline='
'
set -- $(date '+%s %z %Z')
now=$1 offset=$2 zone=$3

contents() {
  case $1 in
  *.gz) gzip -dc ;;
  *.bz2) bzip2 -dc ;;
  *.xz) xz -dc ;;
  *.zst) zstd -dcq ;;
  *) cat ;;
  esac <"$1"
}

from_encoding() {
  iconv -f "$1" -t UTF-8 || printf '%s\n' "A log in $1 could not be converted with iconv." >&2
}

from_cr() {
  tr '\r' '\n'
}

readable() {
  [ -r "$1" ] || {
    printf '%s\n' "$1: cannot be read" >&2
    return 1
  }
}

# line_ends PATH. Without its zero bytes, UTF-16 reads well enough for this.
line_ends() {
  { contents "$1" | head -c 1048576 | tr -d '\000'; echo .; } 2>/dev/null | "$awk" "$formats_awk$ends_awk"
}

# describe ROLE PATH
describe() {
  [ -f "$2" ] || return 0
  real=$(readlink -f "$2" 2>/dev/null) || real=$2
  case $2$real in *"$newline"*) return 0 ;; esac
  facts=$(stat -L -c '%i %s %Y' "$2" 2>/dev/null || stat -L -f '%i %z %m' "$2" 2>/dev/null) || return 0
  head= ends=
  if readable "$2"; then
    head=$(contents "$2" 2>/dev/null | head -c 1024 | od -An -v -tx1 | tr -d '\n')
    # Most logs show at once that their lines end in LF.
    case $head in
    *' 0d'*) false ;;
    *' 0a'*' 0a'*' 0a'*) ;;
    *) false ;;
    esac || ends=$(line_ends "$2")
  fi
  printf 'F\t%s %s %s\t%s\036%s\n' "$1" "$facts" "$ends $head" "$2" "$real"
}

# list GLOB [with-rotated]. With IFS empty, the bare $glob is expanded but never split or run.
list() {
  printf 'N\t%s\n' "$now $offset $zone"
  case $1 in
  /*) glob=$1 ;;
  '~/'*) glob=$HOME/${1#??} ;;
  *) glob=$HOME/$1 ;;
  esac
  IFS=
  if [ -d "$glob" ]; then glob=${glob%/}/*; fi
  rotated=$2
  if [ -f "$glob" ]; then set -- "$glob"; else set -- $glob; fi
  unset IFS
  if [ $# -gt 1000 ]; then
    printf 'X\t%s\n' $#
    return
  fi
  for file; do
    describe live "$file"
    [ "$rotated" ] || continue
    ls -dt "$file".[0-9]* "$file"[-_][0-9]* "$file".old "${file%.log}"[.-][0-9][0-9][0-9][0-9]*.log* 2>/dev/null |
      head -n 8 | while IFS= read -r old; do describe rotated "$old"; done
  done
}

# Bytes that the programs below give a meaning become spaces, so that offsets still hold.
plain() {
  tr '\000\035\036\037' '    '
}

# with_clock AWK-ARGUMENT... runs awk with what times.awk needs. A file's reader sets $written.
with_clock() {
  "$awk" -v zone="$zone" -v offset="$offset" -v written="${written:-$now}" $selection "$@"
}

entries() {
  plain | "$awk" -v context="$context" "$@" "$formats_awk$entries_awk"
}

# From entries, one a line, to what matches. Lines that start with \035 report progress.
choose() {
  grep -a -n -E $flags -C "$context" -e "$entry_pattern" |
    with_clock -v context="$context" "$formats_awk$choose_awk"
}

# From lines to what matches. grep is far quicker than awk, so it first drops what cannot matter.
sift() {
  if [ "$line_filter" ]; then
    grep -a -n -E $line_flags -B "$((context + 1))" -A "$context" -e "$line_filter" | entries -v numbered=1
  else
    entries
  fi | choose
}

# search PATH MODIFIED DECODER
search() {
  readable "$1" || return
  written=$2
  if [ "$3" ]; then
    contents "$1" | eval "$3" | sift
    return
  fi
  case $1 in
  *.gz | *.bz2 | *.xz | *.zst) contents "$1" | sift ;;
  *) sift <"$1" ;;
  esac
}

# search_recent PATH MODIFIED PASSED-OVER skips the start of a file that is older than the range.
# BusyBox's grep has no -b, and there the whole file is searched.
search_recent() {
  readable "$1" || return
  written=$2
  start=$({
    grep -a -b -v -E -B "$((context + 1))" -A 1 -e "$3" <"$1"
    [ $? -gt 1 ] || echo end
  } 2>&1 | with_clock -v context="$context" "$formats_awk$seek_awk")
  [ "$start" != none ] || return 0
  {
    if [ "${start:-0}" -gt 0 ]; then dd bs=1 skip="$((start - 1))" count=1 >/dev/null 2>&1; fi
    sift
  } <"$1"
}

# part PATH MODIFIED OFFSET LENGTH ENDING MID-LINE DECODER
part() {
  readable "$1" || return
  written=$2
  case $1 in
  *.gz | *.bz2 | *.xz | *.zst) contents "$1" | tail -c "+$(($3 + 1))" ;;
  *) tail -c "+$(($3 + 1))" <"$1" ;;
  esac 2>/dev/null | head -c "$4" | eval "${7:-cat}" | entries -v limit="$4" -v ending="$5" -v midLine="$6" | choose
}

# measure PATH
measure() {
  printf 'P\t%s\n' "$(contents "$1" | wc -c)"
}

# journal MOST FLAG...
journal() {
  most=$1
  shift
  journalctl --no-pager --utc --all --output=verbose --output-fields=MESSAGE,PRIORITY "$@" |
    plain | "$awk" -v most="$most" "$formats_awk$journal_awk" | choose
}

# container NAME FLAG...
container() {
  name=$1
  shift
  # Docker's complaints share standard error with the container's, so it is first asked for no lines.
  complaint=$(docker logs --tail 0 "$name" 2>&1 >/dev/null) || {
    printf '%s\n' "${complaint:-docker logs failed}" >&2
    return 1
  }
  { docker logs --timestamps "$@" "$name" 2>&1 || echo 'docker logs failed before the end' >&2; } |
    entries -v stamped=1 | choose
}

# pod NAME FLAG...
pod() {
  { kubectl logs "$@" --timestamps || echo 'kubectl logs failed' >&2; } | entries -v stamped=1 | choose
}
