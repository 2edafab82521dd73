package jsonscan

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Whitespace is what JSON allows between tokens.
const Whitespace = " \t\r\n"

// ErrEmpty is returned for input that holds nothing but white space.
var ErrEmpty = errors.New("the input is empty")

// ErrNotObject is returned for valid JSON that is an array or a scalar.
var ErrNotObject = errors.New("the input is JSON, but not an object")

// A SyntaxError gives the place and cause of invalid JSON. It never quotes the text, which may be a secret.
type SyntaxError struct {
	Line, Column int
	Cause        string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("invalid JSON at line %d, column %d: %s", e.Line, e.Column, e.Cause)
}

func syntaxError(text string, offset int, cause string) *SyntaxError {
	before := text[:offset]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return &SyntaxError{
		Line:   strings.Count(before, "\n") + 1,
		Column: utf8.RuneCountInString(before[lineStart:]) + 1,
		Cause:  cause,
	}
}

// Open returns a scanner at the first JSON object of text, past any lines that a CLI printed above it.
func Open(text string) (*Scanner, error) {
	trimmed := strings.TrimLeft(text, Whitespace)
	if trimmed == "" {
		return nil, ErrEmpty
	}
	start := len(text) - len(trimmed)
	if trimmed[0] != '{' {
		s := NewScanner(text, start)
		s.Value()
		switch {
		case s.Err() == nil && s.Peek() == 0:
			return nil, ErrNotObject
		case s.Err() != nil && trimmed[0] == '[' && looksLikeJSON(trimmed):
			return nil, s.Err()
		}
		start = NextObject(text, start)
		if start < 0 {
			return nil, errors.New("the input is not JSON: none of its lines starts a JSON object")
		}
	}
	return NewScanner(text, start), nil
}

// NextObject returns the offset of the first object that starts a line of text[from:], or -1.
func NextObject(text string, from int) int {
	for line := range strings.Lines(text[from:]) {
		start := from + len(line) - len(strings.TrimLeft(line, " \t"))
		from += len(line)
		if startsObject(text[start:]) {
			return start
		}
	}
	return -1
}

// startsObject tells the start of a JSON object from a message such as "{braces} ...".
func startsObject(text string) bool {
	rest, hasBrace := strings.CutPrefix(text, "{")
	if !hasBrace {
		return false
	}
	rest = strings.TrimLeft(rest, Whitespace)
	return rest == "" || rest[0] == '"' || rest[0] == '}'
}

// looksLikeJSON tells a stray piece of JSON from a message such as "[WARN] ...".
func looksLikeJSON(text string) bool {
	if text[0] == '[' {
		next, _ := utf8.DecodeRuneInString(text[1:])
		return !unicode.IsLetter(next) && !unicode.IsDigit(next)
	}
	return strings.IndexByte(`{}],:"`, text[0]) >= 0
}

// Close ends the reading of a document that began at start. Messages may follow it, but no more JSON:
// Pulumi would ignore that part, and whatever it holds would be lost.
func (s *Scanner) Close(start int) error {
	if s.err != nil {
		return s.err
	}
	if err := checkUTF8(s.text, start, s.pos); err != nil {
		return err
	}
	rest := strings.TrimLeft(s.text[s.pos:], Whitespace)
	if rest == "" {
		return nil
	}
	offset := len(s.text) - len(rest)
	if second := NextObject(s.text, offset); second >= 0 && (second == offset || !looksLikeJSON(rest)) {
		return syntaxError(s.text, second, "a second JSON document follows the first")
	}
	if looksLikeJSON(rest) {
		return syntaxError(s.text, offset,
			"more JSON follows the end of the document; look above for a missing or an extra bracket")
	}
	return nil
}

// checkUTF8 reports the first invalid byte in text[start:end]. Pulumi would replace it silently.
func checkUTF8(text string, start, end int) error {
	if utf8.ValidString(text[start:end]) {
		return nil
	}
	for {
		char, size := utf8.DecodeRuneInString(text[start:end])
		if char == utf8.RuneError && size == 1 {
			return syntaxError(text, start, "the text is not UTF-8; save the file as UTF-8, or write it again")
		}
		start += size
	}
}

// Check reports why text is not exactly one JSON value, or nil.
func Check(text string) error {
	_, err := Marks(text)
	return err
}

// Marks validates text as exactly one JSON value, and returns the marks in it.
func Marks(text string) ([]Mark, error) {
	s := NewScanner(text, 0)
	s.Value()
	s.Peek()
	if s.pos < len(text) {
		s.fail(s.pos, "text follows the value")
	}
	if s.err != nil {
		return nil, s.err
	}
	return s.TakeMarks(), checkUTF8(text, 0, len(text))
}
