package snapshot

import (
	"strconv"
	"strings"
)

// block is the most bytes that Line or Column has to search.
const block = 4096

// A tally counts something in a text up to any offset, from its count before each block.
type tally struct {
	text   string
	count  func(string) int
	before []int
}

func newTally(text string, count func(string) int) tally {
	t := tally{text, count, make([]int, len(text)/block+1)}
	for i := 1; i < len(t.before); i++ {
		t.before[i] = t.before[i-1] + count(text[(i-1)*block:i*block])
	}
	return t
}

func (t tally) upTo(offset int) int {
	i := offset / block
	return t.before[i] + t.count(t.text[i*block:offset])
}

func countNewlines(text string) int { return strings.Count(text, "\n") }

// countCharacters counts first bytes, as a block may begin or end within a character.
func countCharacters(text string) int {
	count := 0
	for i := range len(text) {
		if text[i]&0xc0 != 0x80 {
			count++
		}
	}
	return count
}

// Line returns the line of an offset, as an editor numbers the decoded file.
func (s *Snapshot) Line(offset int) int { return 1 + s.newlines().upTo(offset) }

// Column returns the column of an offset in a state that is all on one line, as a backend writes it, and otherwise 0.
func (s *Snapshot) Column(offset int) int {
	if offset < s.document.Offset || s.Line(s.document.Offset) != s.Line(s.document.End()) {
		return 0
	}
	lineStart := strings.LastIndexByte(s.text[:s.document.Offset], '\n') + 1
	return 1 + s.characters().upTo(offset) - s.characters().upTo(lineStart)
}

// Position puts the place of an offset into words.
func (s *Snapshot) Position(offset int) string { return Position(s.Line(offset), s.Column(offset)) }

// Position returns "line 12", or with a column "line 1, column 340".
func Position(line, column int) string {
	if column == 0 {
		return "line " + strconv.Itoa(line)
	}
	return "line " + strconv.Itoa(line) + ", column " + strconv.Itoa(column)
}
