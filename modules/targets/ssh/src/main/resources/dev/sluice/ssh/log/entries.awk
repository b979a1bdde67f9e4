# Puts each entry of a log on one line, with \036 between its own lines.
#
# With "numbered", the lines come from grep -n. With "stamped", from docker or kubectl --timestamps.
# Given the input's length as "limit", it reports how many bytes it has dealt with. The last entry may
# still be growing, so "ending" says what is safe to pass on: "entries", "lines" or "all".
limit {
  size = length($0) + 1
  if (seen + size > limit && ending != "all") exit
  seen += size
  if (midLine && NR == 1) { done = seen; next }
}
{
  line = $0
  if (numbered) {
    if (!match(line, /^[0-9]+[-:]/)) next
    ruledOut = !context && substr(line, RLENGTH, 1) == "-"
    line = substr(line, RLENGTH + 1)
  }
  if (line ~ /^\357\273\277/) line = substr(line, 4)
  glued = unfinished
  line = unwrapped(line)
  if (index(line, "\r")) sub(/\r$/, "", line)
  if (index(line, "\033")) line = withoutColours(line)
  if (lines && lines < 500 && glued) {
    entry = entry line
    lines++
    next
  }
  text = ownText(line)
  deeper = indent != "" && first != "" && index(entryIndent, indent) != 1
  starts = deeper ? startsIndentedEntry(text, entry, !entryTimed || printedLater()) : startsEntry(text)
  belongs = lines && lines < 500 && (starts ? addsTo(first, text) : addsWithoutStart(text))
  if (belongs && (service == entryService || service == "" || entryService == "")) {
    entry = entry "\036" line
    lines++
    next
  }
  finish()
  done = seen - size
  entry = line
  first = text
  entryService = service
  entryIndent = indent
  lines = 1
  entryStamp = stamp
  entryRuledOut = ruledOut
  entryStarted = starts
  entryTimed = starts || hasTime(text)
  if (starts) inKey = 0
}
END {
  if (ending != "entries") {
    finish()
    done = seen < limit ? seen : limit
  }
  if (limit) printf "\035%.0f\n", done
}

function finish() {
  if (lines > 1 || (lines && !entryRuledOut)) send(entryStamp == "" ? "" : "-" entryStamp, entry)
}

# Where entries begin with their stamps, a time further along a line is only part of a message.
function addsWithoutStart(line) {
  if (continues(indent line)) return 1
  if (printedLater()) return 0
  if (line ~ /^[{]"/ && first ~ /^[{]"/) return 0
  return entryStarted || (entryTimed && !hasTime(line))
}

# Whether a container's runtime noted another time for the line than for the entry above.
function printedLater() {
  return substr(stamp, 1, 18) != substr(entryStamp, 1, 18)
}

function hasTime(line) {
  return substr(line, 1, 90) ~ /[0-9]:[0-5][0-9]:[0-6][0-9]/
}

# What a container printed, out of its runtime's record. Sets "stamp", and "unfinished" if the runtime
# cut a long line here.
function unwrapped(line,   space) {
  stamp = unfinished = ""
  if (line ~ /^[{]"log":"/ && match(line, /","stream":"std(out|err)",.*"time":"[^"]*"[}]\r?$/)) {
    stamp = substr(line, RSTART)
    line = unescaped(substr(line, 9, RSTART - 9))
    sub(/.*"time":"/, "", stamp)
    unfinished = !sub(/\036$/, "", line)
  } else if (index(line, " std") && match(line, /^[0-9]+-[0-9]+-[0-9]+T[^ ]+ std(out|err) [FP]( |$)/)) {
    space = index(line, " ")
    stamp = substr(line, 1, space - 1)
    unfinished = substr(line, space + 8, 1) == "P"
    line = substr(line, RLENGTH + 1)
  } else if (stamped && match(line, /^[0-9]+-[0-9]+-[0-9]+T[0-9:.]+(Z|[-+][0-9:]+)( |$)/)) {
    stamp = substr(line, 1, RLENGTH)
    line = substr(line, RLENGTH + 1)
  } else if (index(line, "| ") && match(line, /^[A-Za-z][^ ]* +[|] [0-9-]+T[0-9:]+\.[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]Z( |$)/)) {
    # docker compose logs --timestamps
    space = index(line, "| ") + 1
    stamp = substr(line, space + 1, RLENGTH - space)
    line = substr(line, 1, space) substr(line, RLENGTH + 1)
  }
  return line
}

function unescaped(text,   count, parts, i, part) {
  count = split(text, parts, /\\\\/)
  text = ""
  for (i = 1; i <= count; i++) {
    part = parts[i]
    gsub(/\\n/, "\036", part)
    if (index(part, "\\")) {
      gsub(/\\"/, "\"", part)
      gsub(/\\t|\\u0009/, "\t", part)
      gsub(/\\r/, "\r", part)
      gsub(/\\u001b/, "\033", part)
      gsub(/\\u003c/, "<", part)
      gsub(/\\u003e/, ">", part)
      gsub(/\\u0026/, "\\&", part)
    }
    text = text (i > 1 ? "\\" : "") part
  }
  return text
}
