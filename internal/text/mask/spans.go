package mask

import (
	"cmp"
	"slices"
	"strings"
)

// A span is the bytes of a text from start up to end.
type span struct{ start, end int }

// A finder returns the parts of a text that must not be shown. They may overlap, and come in any order.
type finder func(text string) []span

// blank replaces the spans, writing one mask for those that touch.
func blank(text string, spans []span) string {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i, s := range spans {
		if i == 0 || s.start > done {
			out.WriteString(text[done:s.start])
			out.WriteString(Hidden)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}

// runs returns the longest stretches of bytes that pass the test, if they are at least so long.
func runs(text string, shortest int, test func(byte) bool) []span {
	var found []span
	for start := 0; start < len(text); start++ {
		end := skip(text, start, test)
		if end-start >= shortest {
			found = append(found, span{start, end})
		}
		start = end
	}
	return found
}

// skip returns the offset of the first byte from start on that fails the test.
func skip(text string, start int, test func(byte) bool) int {
	for start < len(text) && test(text[start]) {
		start++
	}
	return start
}

// skipBack returns the start of the stretch of bytes before end that pass the test.
func skipBack(text string, end int, test func(byte) bool) int {
	for end > 0 && test(text[end-1]) {
		end--
	}
	return end
}

func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool       { return isLower(c) || isUpper(c) }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isNamePart(c byte) bool     { return isAlphanumeric(c) || c == '_' || c == '-' }
func isBase64(c byte) bool       { return isAlphanumeric(c) || c == '+' || c == '/' }
func isBlank(c byte) bool        { return c == ' ' || c == '\t' }
func isLineBreak(c byte) bool    { return c == '\n' || c == '\r' }
func isInLine(c byte) bool       { return !isLineBreak(c) }
func isInWord(c byte) bool       { return !isBlank(c) && !isLineBreak(c) }
func isQuote(c byte) bool        { return c == '"' || c == '\'' }
func isBackslash(c byte) bool    { return c == '\\' }

func consistsOf(text string, test func(byte) bool) bool { return skip(text, 0, test) == len(text) }
