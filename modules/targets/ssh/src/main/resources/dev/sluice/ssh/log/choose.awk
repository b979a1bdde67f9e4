# Takes grep's numbered entries, and passes on those within "least", "since" and "until", or the latest
# "keep" of them. Each M line is a match, with B lines before it and A lines after; T has the totals.
BEGIN { oldestKept = 1 }

# Splits an entry into what its carrier said of it, the own text of its first line, and the start of the rest.
function unpack(entry,   end) {
  end = index(entry, "\037")
  carrier = substr(entry, 1, end - 1)
  entry = substr(entry, end + 2)
  end = index(entry, "\036")
  head = ownText(end ? substr(entry, 1, end - 1) : entry)
  tail = end ? substr(entry, end + 1, 120) : ""
}

function findTime() {
  if (carrier == "") readTime(head)
  else readStamp(substr(carrier, 2))
}

function findLevel(   level, margin, second) {
  if (carrier ~ /^[0-7]/) return levelByPriority(substr(carrier, 1, 1), head)
  if (level = levelOf(head)) return level
  # java.util.logging puts the level on a second line.
  margin = indent
  second = ownText(tail)
  return indent == margin && match(second, /^[A-Z]+:/) ? levelInText(substr(second, 1, RLENGTH)) : 0
}

# Sets "millis", which is -1 for an entry with no time.
function wanted(entry,   level) {
  unpack(entry)
  if (least && (level = findLevel()) && level < least + 0) return 0
  findTime()
  millis = seconds == "" ? -1 : seconds * 1000 + substr(fraction "000000", 1, 6) / 1000
  if (seconds != "" && ((since != "" && millis < since + 0) || (until != "" && millis >= until + 0))) return 0
  if (least && !level) unlevelled++
  else if (seconds == "" && (since != "" || until != "")) undated++
  else return 1
  return 0
}

# The kept matches stand in order of time, so one that comes in order costs a single step.
function remember(id, entry,   place) {
  matches[id] = entry
  times[id] = millis
  for (place = id; place > oldestKept && times[order[place - 1]] > millis; place--) order[place] = order[place - 1]
  order[place] = id
  if (id - oldestKept < keep + 0) return
  id = order[oldestKept]
  delete order[oldestKept++]
  delete matches[id]
  delete times[id]
  delete before[id]
  delete after[id]
}

function cut(entry) {
  entry = substr(entry, index(entry, "\037") + 2)
  return length(entry) > 65536 ? substr(entry, 1, 65536) "\035" : entry
}

# The entry is unpacked, and its time has been found.
function show(entry) {
  printf "M\t%s\t%s\t%d\t%s\n", (seconds == "" ? "" : sprintf("%.0f", seconds)), fraction, findLevel(), cut(entry)
}

$0 != "--" {
  match($0, /[-:]/)
  number = substr($0, 1, RSTART - 1) + 0
  hit = substr($0, RSTART, 1) == ":"
  entry = substr($0, RSTART + 1)
  if (entry ~ /^\035/) {
    print "P\t" substr(entry, 2)
  } else if (hit && wanted(entry)) {
    total++
    if (context) {
      for (i = number - context; i < number; i++) if (i > 0 && placeOf[i % context] == i) before[total] = before[total] "B\t" cut(recent[i % context]) "\n"
      lastInContext = number + context
    }
    if (keep) remember(total, entry)
    else show(entry)
  } else if (number <= lastInContext) {
    if (total in matches) after[total] = after[total] "A\t" cut(entry) "\n"
  } else if (context) {
    recent[number % context] = entry
    placeOf[number % context] = number
  }
}

END {
  for (i = oldestKept; keep && i <= total; i++) {
    printf "%s", before[order[i]]
    unpack(matches[order[i]])
    findTime()
    show(matches[order[i]])
    printf "%s", after[order[i]]
  }
  printf "T\t%.0f\t%.0f\t%.0f\n", total, undated, unlevelled
}
