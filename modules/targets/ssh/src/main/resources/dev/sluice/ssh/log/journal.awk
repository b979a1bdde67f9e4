# Puts each entry of journalctl's verbose output on one line, and stack traces that a service printed
# line by line together.
function take() {
  if (stamp == "") return
  message = withoutColours(message)
  if (lines && lines < 500 && continues(message) && !startsIndentedEntry(ownText(message), entry)) {
    entry = entry "\036" message
    lines++
  } else {
    if (lines) send(carrier, entry)
    carrier = priority stamp
    entry = message
    lines = 1
  }
  stamp = ""
}
/^[A-Z][a-z][a-z] [0-9]/ {
  take()
  if (most && ++taken > most) { more = 1; exit }
  stamp = $2 "T" $3 "Z"
  cursor = substr($5, 2, length($5) - 2)
  priority = 6
  message = ""
}
/^    PRIORITY=[0-7]/ { priority = substr($0, 14, 1) }
/^    MESSAGE=/ { message = substr($0, 13) }
/^            / { message = message "\036" substr($0, 13) }
END {
  take()
  if (lines) send(carrier, entry)
  if (cursor != "") print "\035" cursor (more ? " more" : "")
}
