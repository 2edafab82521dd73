package mask

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

const (
	// mostEscapes and mostBase64 bound the layers of encoding that are taken off, which keeps the work linear.
	mostEscapes = 4
	mostBase64  = 2
	// shortestBase64 is the length of shortestPart bytes in base64.
	shortestBase64 = 8
)

// decoding returns a finder that also looks below escapes and base64. Programs encode the same secret in too many
// ways to list them, so the text is decoded instead.
func decoding(find finder) finder {
	return func(text string) []span { return search(text, find, mostEscapes, mostBase64) }
}

// search runs a finder on a text, and on what it decodes to. It maps what it finds there back to the text.
func search(text string, find finder, escapesLeft, base64Left int) []span {
	found := find(text)
	if base64Left > 0 {
		for _, run := range runs(text, shortestBase64, isWrappedBase64) {
			if base64Holds(text[run.start:run.end], find, base64Left-1) {
				found = append(found, run)
			}
		}
	}
	if escapesLeft == 0 {
		return found
	}
	decoded := unescape(text)
	if decoded == text {
		return found
	}
	below := search(decoded, find, escapesLeft-1, base64Left)
	if len(below) == 0 {
		return found
	}
	origin := origins(text)
	for _, s := range below {
		found = append(found, span{origin[s.start], origin[s.end]})
	}
	return found
}

func isWrappedBase64(c byte) bool { return isBase64(c) || isNamePart(c) || isLineBreak(c) }

func toStandardBase64(c rune) rune {
	switch c {
	case '-':
		return '+'
	case '_':
		return '/'
	case '\n', '\r':
		return -1
	}
	return c
}

// base64Holds decodes from each of the first four characters, as the run may start with other text.
func base64Holds(run string, find finder, base64Left int) bool {
	run = strings.Map(toStandardBase64, run)
	for start := 0; start < 4 && start+shortestBase64 <= len(run); start++ {
		digits := run[start:]
		if len(digits)%4 == 1 {
			digits = digits[:len(digits)-1]
		}
		decoded, err := base64.RawStdEncoding.DecodeString(digits)
		if err == nil && len(search(jsonscan.String(decoded), find, mostEscapes, base64Left)) > 0 {
			return true
		}
	}
	return false
}

// unescape takes off one layer of the escapes of JSON, Go, URLs and HTML, and leaves all else as it is.
func unescape(text string) string {
	if consistsOf(text, func(c byte) bool { return c != '\\' && c != '%' && c != '&' }) {
		return text
	}
	var out strings.Builder
	for text != "" {
		decoded, length := unescapeFirst(text)
		out.WriteString(decoded)
		text = text[length:]
	}
	return out.String()
}

// origins maps each offset in unescape(text), its end included, to the offset in text.
func origins(text string) []int {
	var offsets []int
	for at := 0; at < len(text); {
		decoded, length := unescapeFirst(text[at:])
		for range len(decoded) {
			offsets = append(offsets, at)
		}
		at += length
	}
	return append(offsets, len(text))
}

// unescapeFirst returns what the start of a text stands for, and how many bytes that took.
func unescapeFirst(text string) (decoded string, length int) {
	const longestEntity = len("&#x10FFFF;")
	switch text[0] {
	case '%':
		return unescapeByte(text, len("%"))
	case '\\':
		return unescapeBackslash(text)
	case '&':
		if end := strings.IndexByte(text[:min(len(text), longestEntity)], ';') + 1; end > 0 {
			if decoded := html.UnescapeString(text[:end]); decoded != text[:end] {
				return decoded, end
			}
		}
	}
	return text[:1], 1
}

func unescapeByte(text string, prefix int) (decoded string, length int) {
	if end := prefix + 2; end <= len(text) {
		if decoded, err := hex.DecodeString(text[prefix:end]); err == nil {
			return string(decoded), end
		}
	}
	return text[:1], 1
}

func unescapeBackslash(text string) (decoded string, length int) {
	const letters, meanings = `"'\/bfnrt`, "\"'\\/\b\f\n\r\t"
	if len(text) < 2 {
		return text, 1
	}
	if i := strings.IndexByte(letters, text[1]); i >= 0 {
		return meanings[i : i+1], 2
	}
	if text[1] == 'x' {
		return unescapeByte(text, len(`\x`))
	}
	length = len(`\u0000`)
	if text[1] != 'u' || len(text) < length {
		return text[:1], 1
	}
	if isSurrogate := strings.EqualFold(text[2:3], "d") && text[3] >= '8'; isSurrogate {
		length = min(len(text), 2*length)
	}
	if json.Unmarshal([]byte(`"`+text[:length]+`"`), &decoded) != nil {
		return text[:1], 1
	}
	return decoded, length
}
