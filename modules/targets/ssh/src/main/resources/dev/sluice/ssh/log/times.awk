# Reads a line's own time into "seconds" since 1970 and "fraction". Without one, seconds is "".
# It is given the host's "zone" and "offset", and when the log was last "written".
BEGIN {
  table(zoneHours, "UTC 0 UT 0 GMT 0 WET 0 WEST 1 BST 1 CET 1 CEST 2 MET 1 MEST 2 EET 2 EEST 3 MSK 3 WAT 1 CAT 2 SAST 2 EAT 3 IDT 3 " \
    "PKT 5 IST 5.5 ICT 7 WIB 7 HKT 8 SGT 8 AWST 8 JST 9 KST 9 ACST 9.5 ACDT 10.5 AEST 10 AEDT 11 NZST 12 NZDT 13 " \
    "NDT -2.5 NST -3.5 BRT -3 ART -3 ADT -3 AST -4 EDT -4 EST -5 CDT -5 CST -6 MDT -6 MST -7 PDT -7 PST -8 AKDT -8 AKST -9 HST -10")
}

function readTime(line) {
  if (isStructured(line)) {
    readFields(line)
    if (fieldTime != "" || line ~ /^[{]/) line = fieldTime
  }
  if (line ~ /^[12](\.[0-9]+e\+?0?9($|\t)|[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]([0-9][0-9][0-9])*(\.[0-9]+|$))/) readEpoch(line)
  else readStamp(line)
}

# Seconds, or thousandths of them and so on.
function readEpoch(text) {
  if (text ~ /^.\./) text = sprintf("%.6f", text)
  match(text, /^[0-9]+(\.[0-9]+)?/)
  text = substr(text, 1, RLENGTH)
  sub(/\./, "", text)
  seconds = substr(text, 1, 10) + 0
  fraction = substr(text, 11, 9)
}

# Reading a stamp is slow, so one that begins a line is looked up by its minute and what follows it.
function readStamp(line,   end, second, minute) {
  if (!match(line, /^\[?([12][0-9][0-9][0-9][-\/][0-9][0-9][-\/]|[A-Z][a-z][a-z] )[ 0-3][0-9][T ][0-9][0-9]:[0-5][0-9]:[0-5][0-9]/)) return parseStamp(line)
  end = RLENGTH
  second = substr(line, end - 1, 2)
  minute = substr(line, 1, end - 2)
  fraction = ""
  if (match(substr(line, end + 1, 11), /^[.,:][0-9]+/)) {
    fraction = substr(line, end + 2, RLENGTH > 10 ? 9 : RLENGTH - 1)
    end += RLENGTH
  }
  minute = minute substr(line, end + 1, 16)
  if (minute in minuteStarts) {
    seconds = minuteStarts[minute] + second
    return
  }
  parseStamp(line)
  if (++minutesRead % 4096 == 0) split("", minuteStarts)
  if (seconds != "") minuteStarts[minute] = seconds - second
}

# The stamp is the first time of day in the line, with the date before it.
function parseStamp(line,   start, before, rest, hour, clock) {
  seconds = fraction = ""
  line = withPlainSpaces(line)
  # An IPv6 address can look like a time.
  if (line ~ /^[0-9a-f]*:[0-9a-f]*:[0-9a-f]*:[0-9a-f:]* .*\[/) line = substr(line, index(line, " "))
  if (!match(line, /[0-9]?[0-9]:[0-5][0-9]:[0-6][0-9]/)) return
  start = RSTART
  rest = substr(line, start + RLENGTH, 48)
  clock = substr(line, start + RLENGTH - 5, 2) * 60 + substr(line, start + RLENGTH - 2, 2)
  hour = substr(line, start, RLENGTH - 6) + 0
  # In 01/Mar/2026:10:00:00 the year's end was taken for the hour.
  if (substr(line, start - 3, 3) ~ /^\/[12][0-9]$/ && rest ~ /^:[0-6][0-9]/) {
    start += 3
    hour = substr(line, start, 2) + 0
    clock = substr(line, start + 3, 2) * 60 + substr(rest, 2, 2)
    rest = substr(rest, 4)
  }
  before = substr(line, 1, start - 1)
  if (before != dateOf) readDate(dateOf = before)
  if (!month || hour > 24) return
  if (match(rest, /^[.,:][0-9]+/)) {
    fraction = substr(rest, 2, RLENGTH > 10 ? 9 : RLENGTH - 1)
    rest = substr(rest, RLENGTH + 1)
  }
  if (rest ~ /^ [AP]M([] :]|$)/) {
    hour = hour % 12 + (rest ~ /^ P/ ? 12 : 0)
    rest = substr(rest, 4)
  } else if (monthInDoubt) return
  if (year) at(year, hour, clock, rest)
  else if (match(rest, /^( [A-Z]+)? [12][0-9][0-9][0-9]([] :]|$)/) && before ~ /(Mon|Tue|Wed|Thu|Fri|Sat|Sun) [A-Z]/) {
    match(rest, /[0-9]+/)
    at(substr(rest, RSTART, 4) + 0, hour, clock, rest)
  } else withoutYear(hour, clock, rest)
}

# Sets "year", "month" and "day" from the end of the text. A year or month that it lacks is 0.
function readDate(text,   part, start) {
  year = month = monthInDoubt = 0
  if (start = dateAt(text, "[12][0-9][0-9][0-9][-/.][01]?[0-9][-/.][0-3]?[0-9][-T _,\t]+$", part)) {
    setDate(part[1], part[2], part[3])
  } else if (start = dateAt(text, "[0-3]?[0-9][-/ ][A-Z][a-z][a-z][-/ ][12][0-9][0-9][0-9][: ]+$", part)) {
    setDate(part[3], monthOf(part[2]), part[1])
  } else if (start = dateAt(text, "[A-Z][a-z][a-z] +[0-3]?[0-9](,? [12][0-9][0-9][0-9],?)? +$", part)) {
    setDate(part[3], monthOf(part[1]), part[2])
  } else if (start = dateAt(text, "[0-3]?[0-9][-/.][0-3]?[0-9][-/.][12][0-9][0-9][0-9],? +$", part)) {
    if (part[1] + 0 > 12 || substr(text, start) ~ /\./) setDate(part[3], part[2], part[1])
    else {
      setDate(part[3], part[1], part[2])
      # 03/04/2026 is March only beside AM or PM.
      monthInDoubt = day <= 12 && day != month
    }
  } else if (start = dateAt(text, "[0-9][0-9]/[01][0-9]/[0-3][0-9] $", part)) {
    setDate(2000 + part[1], part[2], part[3])
  } else if (start = match(text, /^(# Time: |[IWEF]|\[)?(20)?([0-9][0-9])?[01][0-9][0-3][0-9][ T]+$/)) {
    gsub(/[^0-9]/, "", text)
    setDate(length(text) > 4 ? 2000 + substr(text, length(text) - 5, 2) : 0, substr(text, length(text) - 3, 2), substr(text, length(text) - 1))
  }
  # A date within a sentence is part of the message.
  if (substr(text, 1, start - 1) ~ /[A-Za-z] [a-z]+[ :=]+['"]?$/) month = 0
}

function dateAt(text, form, part) {
  if (!match(text, form)) return 0
  split(substr(text, RSTART), part, /[-\/.,:_T \t]+/)
  return RSTART
}

function setDate(y, m, d) {
  year = y + 0
  day = d + 0
  month = m + 0 <= 12 && day >= 1 && day <= 31 ? m + 0 : 0
}

function monthOf(name,   place) {
  place = index("JanFebMarAprMayJunJulAugSepOctNovDec", name)
  return place ? (place + 2) / 3 : 0
}

# syslog leaves the year out. It is the latest that does not put the entry after the log's last write.
function withoutYear(hour, clock, rest,   y) {
  y = 1971 + int(written / 31556952)
  while (daysTo(y) * 86400 > written + 2 * 86400 || (month == 2 && day == 29 && y % 4)) y--
  at(y, hour, clock, rest)
}

# "rest" is what follows the time of day, and may begin with a zone.
function at(y, hour, clock, rest,   shift, name) {
  if (rest ~ /^Z/) shift = 0
  else if (match(rest, /^( ?(UTC|GMT)?[-+][01][0-9]:?[0-5][0-9]|( ?(UTC|GMT))?[-+][01][0-9]| [-+][01][0-9]( |$))/)) shift = secondsIn(substr(rest, 1, RLENGTH))
  else if (match(rest, /^ (Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)\/[-+A-Za-z0-9_\/]+/)) {
    name = substr(rest, 2, RLENGTH - 1)
    shift = shiftIn(name, y, hour)
    # For a zone that the host does not know, date repeats the start of the name.
    if (index(name, zoneName "/") == 1) return
  } else {
    if (match(rest, /^ ?[A-Z]+([] ,:|\t]|$)/)) {
      name = substr(rest, 1, RLENGTH)
      gsub(/[^A-Z]/, "", name)
    }
    shift = zone == "UTC" ? 0 : shiftIn("", y, hour)
    # Several zones share names such as CST and IST, so the host's own meaning comes first.
    if (name in zoneHours && (zone == "UTC" || name != zoneName || name !~ /^(CST|CDT|IST|PST|AST)$/)) shift = zoneHours[name] * 3600
  }
  seconds = daysTo(y) * 86400 + hour * 3600 + clock - shift
}

function secondsIn(text) {
  gsub(/[^-+0-9]/, "", text)
  return (text ~ /^-/ ? -60 : 60) * (substr(text, 2, 2) * 60 + substr(text, 4, 2))
}

# The offset of a place, or else of the host, in that hour. Sets "zoneName" to a name such as CEST.
function shiftIn(place, y, hour,   command, answer) {
  command = sprintf("%s date -d '%04d-%02d-%02d %02d:00:00' '+%%z %%Z' 2>/dev/null", place == "" ? "" : "TZ=" place, y, month, day, hour)
  if (!(command in shifts)) {
    if ((command | getline answer) <= 0) answer = place == "" ? offset " " zone : "+0000 " substr(place, 1, index(place, "/") - 1)
    close(command)
    shifts[command] = secondsIn(substr(answer, 1, 5))
    zoneNames[command] = substr(answer, 7)
  }
  zoneName = zoneNames[command]
  return shifts[command]
}

function daysTo(y,   m) {
  m = month
  if (m < 3) { y--; m += 12 }
  return y * 365 + int(y / 4) - int(y / 100) + int(y / 400) + int((153 * (m - 3) + 2) / 5) + day - 719469
}
