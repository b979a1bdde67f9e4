# Prints "cr" if the lines of a log end in CR, given its start and then a full stop, which tells a last
# CR from a CRLF. Such a log may hold some LFs, and any other the CRs of progress bars, so what counts is
# after which of the two more entries start.
NR > 100 { exit }
{
  sub(/^\r+/, "")
  count = split($0, pieces, "\r")
  for (i = 1; i <= count && i <= 1000; i++) {
    line = ownText(withoutColours(pieces[i]))
    previous = letters
    letters = substr(line, 1, 200)
    gsub(/[^A-Za-z]+/, "", letters)
    if (i == 1) entriesAfterLf += (NR > 1 && startsEntry(line))
    else if (line != "" && !(line ~ /[0-9] ?%/ && letters == previous)) {
      entriesAfterCr += startsEntry(line)
      linesAfterCr++
    }
  }
}
# Where no entry is known, there may be one stray LF and one at the end.
END { if (entriesAfterCr + entriesAfterLf ? entriesAfterCr >= entriesAfterLf : linesAfterCr >= NR && NR <= 3) print "cr" }
