# Prints an offset in a log before which no entry can match, with room for "context", or "none" if no
# entry can. An entry may stand anywhere, so it is given each line that grep -b could not rule out, with
# those around it, and "end" if grep got that far.
#
# Reading a time is slow, so a line is passed over if its stamp differs only in its seconds from an old one.
$0 == "--" { next }
!match($0, /^[0-9]+[-:]/) {
  # A log with no entry that is known here is searched, so that the result can say so.
  none = $0 == "end" && (count || NR == 1)
  exit
}
{
  place = substr($0, 1, RLENGTH - 1) + 0
  ruledOut = substr($0, RLENGTH, 1) == "-"
  above = text
  text = substr($0, RLENGTH + 1)
  if (!place) sub(/^\357\273\277/, "", text)
  if (ruledOut) {
    if (text !~ /^[ \t]/ && startsEntry(text)) passed[++count % (context + 1)] = place
    next
  }
  # Docker's own stamp ends the line.
  stamped = text ~ /^[{]"log":"/ ? substr(text, length(text) - 48) : text
  minute = minuteIn(stamped)
  if (minute in oldMinutes) next
  line = ownText(withoutColours(text))
  starts = indent == "" ? startsEntry(line) : startsIndentedEntry(line, above)
  readTime(line)
  if (seconds == "" ? starts : seconds + 100 >= since / 1000) exit
  if (!starts) next
  passed[++count % (context + 1)] = place
  if (count % 4096 == 0) split("", oldMinutes)
  if (minute != "" && isOwnStamp(line)) oldMinutes[minute]
}
END { print none ? "none" : sprintf("%.0f", passed[(count + 1) % (context + 1)]) }

# The text of the line's first stamp without its seconds, or of a Unix time without its last two digits.
# Sets "digits" to the stamp's minutes and seconds, or to the Unix time.
function minuteIn(line,   start, rest) {
  if (!match(line, /:[0-5][0-9]:[0-6][0-9]([.,][0-9]+)?[^:.,0-9]|1[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]/)) return ""
  start = RSTART > 20 ? RSTART - 20 : 1
  if (substr(line, RSTART, 1) == "1") {
    digits = substr(line, RSTART, 10)
    return substr(line, start, RSTART + 8 - start)
  }
  digits = substr(line, RSTART + 1, 5)
  rest = withPlainSpaces(substr(line, RSTART + RLENGTH - 1, 24))
  line = substr(line, start, RSTART + 3 - start)
  match(rest, /^( [AP]M)? ?[A-Z]*([-+][0-9:]+)?( ?[12][0-9][0-9][0-9])?/)
  return line SUBSEP substr(rest, 1, RLENGTH)
}

# Whether the time that was read came from "digits". Zones differ by quarters of an hour.
function isOwnStamp(line) {
  if (isStructured(line) && (!index(fieldTime, digits) || index(substr(stamped, index(stamped, digits) + 1), digits))) return 0
  return length(digits) == 10 ? seconds == digits + 0 : (seconds - substr(digits, 1, 2) * 60 - substr(digits, 4)) % 900 == 0
}
