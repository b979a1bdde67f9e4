# Where one entry ends and the next begins. LineFilter must agree with these rules.

# A line is read from behind the name that docker compose puts before it, and any blanks. Sets "service"
# and "indent" to those.
function ownText(line,   name) {
  service = indent = ""
  if (line !~ /^[ \tA-Za-z]/) return line
  if (index(line, " |") && match(line, /^[A-Za-z][-A-Za-z0-9_.]* +[|]( |$)/)) {
    name = substr(line, 1, index(line, " ") - 1)
    if (toupper(name) in levels) return line
    service = name
    line = substr(line, RLENGTH + 1)
  }
  if (!match(line, /^[ \t]+/)) return line
  indent = substr(line, 1, RLENGTH)
  return substr(line, RLENGTH + 1)
}

# Whether a line's own text begins as an entry does: with a stamp, a level, or the fields of either.
function startsEntry(line) {
  # The commonest stamp comes first, for speed.
  if (line ~ /^\[?[0-9][0-9][0-9][0-9][-\/][0-9][0-9][-\/][0-9][0-9][T ][0-9][0-9]:[0-9][0-9]:[0-9][0-9]/) return 1
  if (isStructured(line)) return line ~ /^[{]"(t|ts|time|timestamp|Timestamp|@t|@timestamp|level|severity)":/ || hasOwnFields(line)
  if (beginsWithStamp(line)) return 1
  line = withPlainSpaces(line)
  return line ~ /^((trce|dbug|info|warn|fail|crit|panic|fatal error): |(DEBUG|INFO|WARNING|ERROR|CRITICAL):[A-Za-z_]|\[(DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\] )/ ||
    substr(line, 1, 120) ~ /[0-9]:[0-5][0-9]:[0-6][0-9][^ ]* +\[?(DEBUG|INFO|WARN|WARNING|ERROR|FATAL)[] :]/
}

# The same for an indented line, which is more often part of a message. So it needs a stamp and, unless
# "levelOptional", a level, and must not go on a JSON array in the text "above".
function startsIndentedEntry(line, above, levelOptional) {
  if (!isStructured(line)) return beginsWithStamp(line) && (levelOptional || levelOf(line, 1))
  if (line ~ /^[{]/ && substr(above, length(above) - 1) ~ /[[,]\r?$/) return 0
  return hasOwnFields(line) && ((levelOptional && line ~ /^[{]/) || (fieldLevel && fieldTime != ""))
}

function beginsWithStamp(line) {
  if (line ~ /^[A-Z][a-z][a-z] [ 0-3][0-9] [0-9][0-9]:[0-9][0-9]:[0-9][0-9]/) return 1
  if (line ~ /^1(\.[0-9]+e\+0?9\t|[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]\.[0-9]+[ \t])/) return 1
  # The long expressions are slow, and most lines that come this far are stack frames.
  if (line !~ /:[0-9][0-9]:/) return 0
  line = withPlainSpaces(line)
  return line ~ /^(<[0-9]+>|# Time: |[0-9]+:[A-Z] |[A-Z],? ?|\[?[A-Z]+ *\]? +(\[[^]]*\] +)?)?\[?([A-Z][a-z][a-z],? )?[-0-9\/., T]*([A-Z][a-z][a-z][-0-9\/, ]+)?[0-9]:[0-9][0-9]:[0-9][0-9]/ ||
    line ~ /^[^ ]+ [^ ]+ [^ ]+ ([^ ]+ )?\[[0-3][0-9]\/[A-Z][a-z][a-z]\/[12]/
}

function hasOwnFields(line) {
  readFields(line)
  return fieldLevel || fieldTime != ""
}

# Whether a line with a stamp of its own still belongs to the entry that began with "first":
# PostgreSQL's details of a message, or a stack trace that syslog took line by line.
function addsTo(first, line,   sender) {
  if ((!index(line, ":  ") && !index(line, "]: ")) || isStructured(line)) return 0
  if (match(line, /[ :](DETAIL|HINT|STATEMENT|CONTEXT|QUERY|LOCATION):  /)) return !levelInText(substr(line, 1, RSTART))
  if (!match(line, /^([A-Z][a-z][a-z] [ 0-9][0-9] )?[^ ]+ [^ ]+ [^ ]+\[[0-9]+\]: /)) return 0
  sender = substr(line, 1, RLENGTH)
  line = substr(line, RLENGTH + 1)
  sub(/^([A-Z][a-z][a-z] [ 0-9][0-9] )?[^ ]+/, "", sender)
  return index(first, sender) && line ~ /^(#011|[ \t]|Caused by|Traceback |[A-Za-z0-9_.$]+(Error|Exception)(:|$))/
}

# Whether a line goes on a stack trace or a private key.
function continues(line) {
  if (inKey || line ~ /^-----BEGIN /) {
    inKey = line !~ /-----END / && length(line) < 100
    return 1
  }
  return line ~ /^([ \t]|$|Caused by|Suppressed:|Traceback |During handling |The above exception |goroutine [0-9])/ ||
    line ~ /^[A-Za-z_][A-Za-z0-9_.$]*(Error|Exception|Throwable)(:|$)/
}

# Java and .NET write a no-break space before AM and PM, and pasted text has them anywhere.
function withPlainSpaces(line) {
  if (index(line, "\302\240") || index(line, "\342\200\257")) gsub(/\302\240|\342\200\257/, " ", line)
  return line
}

function withoutColours(line) {
  if (index(line, "\033")) gsub(/\033\[[0-9;]*[mK]/, "", line)
  return line
}

# An entry travels on one line. What its carrier, such as Docker or journald, says of it goes first,
# where no pattern looks: a syslog priority or "-", then a stamp.
function send(carrier, text) {
  print carrier "\037\036" text
}
