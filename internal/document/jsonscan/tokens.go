package jsonscan

import (
	"bytes"
	"encoding/json"
	"math/bits"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Nearly all of an export is indentation and strings, so both are read eight bytes at a time.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// load8 returns eight bytes as a number, the first one lowest. It compiles to one load.
func load8(text string, i int) uint64 {
	b := text[i : i+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// skipSpace returns the offset of the next token. It is apart from skipSpaceRun so that it can be inlined.
func skipSpace(text string, i int) int {
	if i < len(text) && text[i] > ' ' {
		return i
	}
	return skipSpaceRun(text, i)
}

func skipSpaceRun(text string, i int) int {
	for i < len(text) {
		if !isSpace(text[i]) {
			break
		}
		for i++; i+8 <= len(text); i += 8 {
			if other := load8(text, i) ^ (' ' * eachByte); other != 0 {
				i += bits.TrailingZeros64(other) / 8
				break
			}
		}
	}
	return i
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

func isPlain(c byte) bool { return c >= ' ' && c != '"' && c != '\\' }

// skipPlain returns the offset of the next quote, backslash or control character, or the end.
func skipPlain(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		word := load8(text, i)
		// XOR turns each quote, or each backslash, into zero. Subtracting then sets the high bit of a byte that was
		// zero or a control character. A byte that had its high bit before is not ASCII, and does not count.
		quote, backslash := word^('"'*eachByte), word^('\\'*eachByte)
		borrowed := (quote - eachByte) | (backslash - eachByte) | (word - ' '*eachByte)
		if found := borrowed &^ word & highBits; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && isPlain(text[i]) {
		i++
	}
	return i
}

// quoted reads a string and reports whether it has an escape.
func (s *Scanner) quoted() (escaped bool) {
	text := s.text
	for i := s.pos + 1; ; {
		i = skipPlain(text, i)
		switch {
		case i < len(text) && text[i] == '"':
			s.pos = i + 1
			return escaped
		case i == len(text) || text[i] != '\\':
			s.fail(i, "a string holds a line break or control character (is a closing quote missing?)")
			return false
		}
		escaped = true
		end, ok := skipEscape(text, i+1)
		if !ok {
			s.fail(end, "a string holds an invalid escape")
			return false
		}
		i = end
	}
}

// skipEscape reads what follows a backslash. It returns where that ends, or where it goes wrong.
func skipEscape(text string, i int) (int, bool) {
	if i == len(text) {
		return i, false
	}
	switch text[i] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return i + 1, true
	case 'u':
		end := i + len("u0000")
		i++
		for i < min(end, len(text)) && strings.IndexByte("0123456789abcdefABCDEF", text[i]) >= 0 {
			i++
		}
		return i, i == end
	}
	return i, false
}

func (s *Scanner) literal(word string) {
	rest := s.text[s.pos:]
	switch {
	case strings.HasPrefix(rest, word):
		s.pos += len(word)
	case strings.HasPrefix(word, rest):
		s.fail(len(s.text), "") // truncated
	default:
		s.fail(s.pos, "expected a value")
	}
}

// float64Digits is the length below which a number without an exponent always fits a float64.
const float64Digits = 308

func (s *Scanner) number() {
	start := s.pos
	s.accept("-")
	ok := s.accept("0") || s.digits()
	if ok && s.accept(".") {
		ok = s.digits()
	}
	exponent := ok && s.accept("eE")
	if exponent {
		s.accept("+-")
		ok = s.digits()
	}
	if !ok {
		s.fail(s.pos, "expected a value")
	} else if exponent || s.pos-start > float64Digits {
		if _, err := strconv.ParseFloat(s.text[start:s.pos], 64); err != nil {
			s.mark(HugeNumber, start)
		}
	}
}

func (s *Scanner) accept(anyOf string) bool {
	found := s.pos < len(s.text) && strings.IndexByte(anyOf, s.text[s.pos]) >= 0
	if found {
		s.pos++
	}
	return found
}

func (s *Scanner) digits() bool {
	start := s.pos
	for s.pos < len(s.text) && s.text[s.pos]-'0' <= 9 {
		s.pos++
	}
	return s.pos > start
}

// Unquote returns the text of a valid JSON string.
func Unquote(raw string) string {
	if strings.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	return String(AppendUnquoted(make([]byte, 0, len(raw)), raw))
}

// AppendUnquoted appends the text of a valid JSON string. Scripts and policies are long strings with few kinds of
// escape, and this copies what is between those in one go.
func AppendUnquoted(to []byte, raw string) []byte {
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	for rest := raw[1 : len(raw)-1]; ; {
		at := strings.IndexByte(rest, '\\')
		if at < 0 {
			return append(to, rest...)
		}
		kind := strings.IndexByte(letters, rest[at+1])
		if kind < 0 {
			return append(to, gjson.Parse(`"`+rest+`"`).Str...)
		}
		to = append(append(to, rest[:at]...), meanings[kind])
		rest = rest[at+2:]
	}
}

// Quote encodes text as a JSON string the way an export does, with HTML characters unescaped.
func Quote(text string) string {
	if skipPlain(text, 0) == len(text) && !strings.ContainsFunc(text, func(c rune) bool { return c > '~' }) {
		return `"` + text + `"`
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
