# Reads a line's level: 1 for trace up to 6 for fatal, or 0 if it has none.
BEGIN {
  INFO = 3; WARN = 4; ERROR = 5
  table(levels, "TRACE 1 TRCE 1 TRC 1 VERBOSE 1 VRB 1 FINEST 1 FINER 1 SILLY 1 " \
    "DEBUG 2 DEBU 2 DBUG 2 DBG 2 FINE 2 D 2 D1 2 D2 2 D3 2 D4 2 D5 2 DEBUG1 2 DEBUG2 2 DEBUG3 2 DEBUG4 2 DEBUG5 2 " \
    "INFO 3 INF 3 INFORMATION 3 NOTICE 3 NOTE 3 SYSTEM 3 LOG 3 CONFIG 3 I 3 WARN 4 WARNING 4 WRN 4 W 4 " \
    "ERROR 5 ERRO 5 EROR 5 ERR 5 FAIL 5 SEVERE 5 E 5 " \
    "FATAL 6 FATA 6 FTL 6 PANIC 6 DPANIC 6 CRIT 6 CRITICAL 6 ALERT 6 EMERG 6 EMERGENCY 6 F 6")
  table(levelByEnding, "EBUG 2 INFO 3 WARN 4 RROR 5 ATAL 6")
  # The numbers of syslog, of pino and Bunyan, and of Monolog.
  table(levels, "7 2 6 3 5 3 4 4 3 5 2 6 1 6 0 6  10 1 20 2 30 3 40 4 50 5 60 6  100 2 200 3 250 3 300 4 400 5 500 6 550 6 600 6")
}

function levelOf(line, strict) {
  if (isStructured(line)) {
    readFields(line)
    if (fieldLevel || line ~ /^[{]/ || fieldTime != "") return fieldLevel
  }
  if (!strict && match(line, /^<[0-9]+>/)) return levelByPriority(substr(line, 2, RLENGTH - 2) % 8, substr(line, RLENGTH + 1))
  return levelInText(line, strict)
}

# All that a service prints has priority 6, so there the message may state a level of its own.
function levelByPriority(priority, message,   stated) {
  if (priority == 6) stated = levelOf(message, 1)
  return stated ? stated : levels[priority]
}

function levelByStatus(status) {
  return status + 0 >= 500 ? ERROR : status + 0 >= 400 ? WARN : INFO
}

# A level that follows the stamp is the line's own. Failing that, whatever comes first counts: a
# level's name, a request with its status, or fields. With "strict", a name within a sentence does not.
function levelInText(line, strict,   word, start, level) {
  if (match(line, /^[][0-9TZ:.,+\/ \t|-]*(DEBUG|INFO|WARN|ERROR|FATAL)[] \t:|]/)) return levelByEnding[substr(line, RLENGTH - 4, 4)]
  if (line ~ /^[IWEF][0-9][0-9][0-9][0-9]+ [0-9]|^[DIWEF], \[/) return levels[substr(line, 1, 1)]
  if (match(line, /^[0-9-]+T[0-9:.]+(Z|[-+][0-9:]+) [DIWEF][1-5]? +[-A-Z]/)) return levels[substr(line, index(line, " ") + 1, 1)]
  if (match(line, /^\[[-0-9 :,]+: [A-Z][A-Z][A-Z]+\//)) return levelNamed(substr(line, 1, RLENGTH))
  line = withPlainSpaces(line)
  start = length(line) + 1
  word = " " substr(line, 1, 240) " "
  # The long expressions are slow, so each has a quick test before it.
  if (word ~ /[A-Z][A-Z][A-Z]/ && match(word, /[^A-Za-z0-9_\/-](TRACE|TRC|VRB|FINE(R|ST)?|DEBUG[1-5]?|DEBU|DBG|INFO?|NOTICE|LOG:|WARN(ING)?|WRN|ERR(OR?)?|SEVERE|FATAL?|FTL|D?PANIC|CRIT(ICAL)?|ALERT|EMERG(ENCY)?)[^A-Za-z0-9_\/-]|[0-9]-(DEBUG|INFO|WARN(ING)?|ERROR|CRITICAL)-/) &&
      !(strict && substr(word, 1, RSTART) ~ /[A-Za-z] [a-z]+ $/)) {
    start = RSTART
    level = levelNamed(substr(word, RSTART, RLENGTH))
  }
  word = tolower(substr(word, 1, start + 1))
  if ((word ~ /[a-z] *[]>|\t:]/ || word ~ /:[0-9][0-9][0-9.,:z+-]* +(de|in|wa|er|fa)/) &&
      match(word, /[[<:|\t](trace|verbose|debug|info|information|notice|note|system|warn(ing)?|err(or)?|fatal|d?panic|crit(ical)?|alert|emerg) *[]>|\t]| (trce|dbug|debug|info|warn(ing)?|fail|error|fatal|panic|crit):| fatal error:|:[0-9][0-9][0-9.,:z+-]* +(debug|info|warn(ing)?|error|fatal) /) &&
      !(substr(word, 1, RSTART) ~ /[a-z] [a-z]+ $/ && (strict || substr(word, RSTART + 1, 4) !~ /erro|fata|pani|warn/))) {
    start = RSTART
    level = levelNamed(substr(word, RSTART, RLENGTH))
  }
  if (index(line, "\" ") && match(line, /(\] "([^"\\]|\\.)*|"[A-Z]+ [^ ]+ HTTP\/[0-9.]+)" [1-5][0-9][0-9]( |$)/) && RSTART < start) {
    word = substr(line, RSTART, RLENGTH)
    sub(/.*" /, "", word)
    return levelByStatus(word)
  }
  if ((index(line, "=") || index(line, "{")) && match(substr(line, 1, start + 8), /[{]"|(^| )(time|ts|level|lvl|severity|msg|at)=/) && RSTART < start) {
    readFields(substr(line, RSTART))
    if (fieldLevel) return fieldLevel
  }
  return level + 0
}

function levelNamed(text) {
  text = toupper(text)
  match(text, /[A-Y][A-Z][A-Z]+/)
  return levels[substr(text, RSTART, RLENGTH)]
}
