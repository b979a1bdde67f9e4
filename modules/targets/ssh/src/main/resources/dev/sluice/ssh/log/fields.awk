# Reads a JSON or logfmt line's own fields into "fieldTime", a text, and "fieldLevel". What is nested
# or quoted is a message, and never counts.
BEGIN {
  # Where a line has several, the lowest rank wins, and then the first.
  table(timeRanks, "time 1 ts 1 timestamp 1 Timestamp 1 @t 1 @timestamp 1 t 1 t.$date 1 __REALTIME_TIMESTAMP 1 T 2 Time 2 " \
    "datetime 2 datetime.date 2 asctime 2 timeMillis 2 instant.epochSecond 2 timestamp.seconds 2 time_local 2 time_iso8601 2 " \
    "eventTime 2 StartUTC 2 start_time 3 date 3 created 3 created_at 3")
  table(levelRanks, "level 1 @l 2 @level 2 Level 2 LogLevel 2 lvl 2 log.level 2 levelname 2 level_name 2 loglevel 2 " \
    "log_level 2 logLevel 2 error_severity 2 severity_text 2 SeverityText 2 severity 3 Severity 3 s 4 L 4 at 4")
}

function readFields(line,   text, time) {
  if (line == fieldsOf) return
  fieldTime = priorityField = messageField = statusField = ""
  fieldLevel = 0
  timeRank = levelRank = 9
  text = line
  if (index(text, "\\")) {
    gsub(/\\\\|\\[nrt]/, " ", text)
    gsub(/\\"/, "\035", text)
  }
  if (text ~ /^[{]/) readJson(text)
  else readLogfmt(text)
  if (!fieldLevel) {
    # A message may have fields of its own, and reading those overwrites the time.
    time = fieldTime
    fieldLevel = impliedLevel(line)
    fieldTime = time
  }
  fieldsOf = line
}

function impliedLevel(line) {
  if (priorityField ~ /^[0-7]$/) {
    gsub(/\035/, "\"", messageField)
    return levelByPriority(priorityField, messageField)
  }
  if (statusField ~ /^[1-5][0-9][0-9]$/) return levelByStatus(statusField)
  # Serilog's compact form leaves the level out where it is Information.
  return line ~ /^[{]"@t":/ ? INFO : 0
}

# Split at its quotes, a line has its strings at the even places.
function readJson(line,   parts, count, i, depth, between, parent, value) {
  count = split(line, parts, "\"")
  depth = 1
  for (i = 2; i < count && depth > 0 && timeRank + levelRank > 2; i += 2) {
    between = parts[i + 1]
    if (depth < 3 && between ~ /^ ?:/) {
      if (depth == 1) parent = parts[i]
      if (between ~ /^ ?: *$/) value = parts[i + 2]
      else value = match(between, /[0-9][0-9.e+]*/) ? substr(between, RSTART, RLENGTH) : ""
      takeField(depth == 1 ? parent : parent "." parts[i], value)
    }
    if (between ~ /[][{}]/) depth += gsub(/[[{]/, "", between) - gsub(/[]}]/, "", between)
  }
}

function readLogfmt(line,   pair, equals, value) {
  while (timeRank + levelRank > 2 && match(line, /[^ ="]+=("[^"]*"|[^ ]*)/)) {
    pair = substr(line, RSTART, RLENGTH)
    line = substr(line, RSTART + RLENGTH)
    equals = index(pair, "=")
    value = substr(pair, equals + 1)
    gsub(/"/, "", value)
    takeField(substr(pair, 1, equals - 1), value)
  }
}

function takeField(name, value) {
  if (name in timeRanks) {
    if (timeRanks[name] < timeRank && value ~ /[0-9]:[0-5][0-9]:[0-6][0-9]|^[12](\.[0-9]+e\+?0?9$|[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9])/) {
      fieldTime = value
      timeRank = timeRanks[name]
    }
  } else if (name in levelRanks) {
    # A layout such as %-5level pads it.
    if (index(value, " ")) gsub(/^ +| +$/, "", value)
    # The short names mean other things too, so a number under them is no level.
    if (levelRanks[name] < levelRank && toupper(value) in levels && (levelRanks[name] < 4 || value !~ /^[0-9]/)) {
      fieldLevel = levels[toupper(value)]
      levelRank = levelRanks[name]
    }
  } else if (name == "PRIORITY") priorityField = value
  else if (name == "MESSAGE") messageField = value
  else if (name == "status" || name == "DownstreamStatus" || name == "response_code") statusField = value
}

function isStructured(line) {
  return line ~ /^([{] ?"|[A-Za-z_.@]+=)/
}

function table(into, pairs,   words, count, i) {
  count = split(pairs, words, " ")
  for (i = 1; i < count; i += 2) into[words[i]] = words[i + 1] + 0
}
