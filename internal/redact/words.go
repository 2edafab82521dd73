package redact

import (
	"crypto/hmac"
	cryptorand "crypto/rand"
	"crypto/sha256"
	"hash"
	"math/rand/v2"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

const (
	digits     = "0123456789"
	hexLetters = "abcdef"
	hexDigits  = digits + hexLetters
	letters    = "abcdefghijklmnopqrstuvwxyz"
	// longestSuffix is the length of the longest random part whose shape the checks read.
	longestSuffix = 8
	// tries is how often a stand-in of the word's own length is drawn, before a longer one is.
	tries = 32
)

// A wordTable gives each word, a run of letters and digits, a stand-in of its own. That has the word's letter case
// and alphabet, and its length unless the short ones have run out.
type wordTable struct {
	mac    hash.Hash
	random *rand.ChaCha8
	given  map[string]string
	taken  set
	names  set // the logical names
	// stems are what a provider may join a suffix to, with their words: logical names without punctuation, and their
	// last words. All are in small letters.
	stems map[string][]string
	whole set // the logical names, squeezed
}

func newWordTable(names []string, keepNames bool) *wordTable {
	t := &wordTable{
		mac: hmac.New(sha256.New, []byte(cryptorand.Text())), random: rand.NewChaCha8([32]byte{}),
		given: map[string]string{}, taken: set{}, names: set{}, stems: map[string][]string{}, whole: set{},
	}
	for word := range keptWords {
		t.give(word, word)
	}
	for _, name := range names {
		words := wordsOf(lower(name))
		if len(words) == 0 {
			continue
		}
		last := words[len(words)-1:]
		t.names[name], t.whole[squeeze(name)] = true, true
		t.stems[strings.Join(words, "")], t.stems[last[0]] = words, last
		if keepNames {
			for _, word := range words {
				t.give(word, word)
			}
		}
	}
	return t
}

func (t *wordTable) give(word, standIn string) string {
	t.given[word], t.taken[standIn] = standIn, true
	return standIn
}

// sum is the one source of stand-ins. Each purpose has sums of its own.
func (t *wordTable) sum(purpose, text string) (sum [sha256.Size]byte) {
	t.mac.Reset()
	t.mac.Write(jsonscan.Bytes(purpose + ":"))
	t.mac.Write(jsonscan.Bytes(text))
	t.mac.Sum(sum[:0])
	return sum
}

func isWordByte(c byte) bool { return c-'0' <= 9 || (c|0x20)-'a' <= 'z'-'a' || c >= 0x80 }

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c < 0x80 && !isWordByte(byte(c)) })
}

func madeOf(text, alphabet string) bool { return text != "" && strings.Trim(text, alphabet) == "" }

func isUpper(c byte) bool { return c-'A' <= 'Z'-'A' }

// lower changes only ASCII, so that the length stays.
func lower(text string) string {
	if !strings.ContainsFunc(text, func(c rune) bool { return 'A' <= c && c <= 'Z' }) {
		return text
	}
	small := []byte(text)
	for i, c := range small {
		if isUpper(c) {
			small[i] = c | 0x20
		}
	}
	return string(small)
}

// replace replaces each word of a text, and keeps the punctuation.
func (t *wordTable) replace(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
		if end == start {
			out.WriteByte(text[start])
			start++
			continue
		}
		out.WriteString(t.word(text[start:end]))
		start = end
	}
	return out.String()
}

func (t *wordTable) word(word string) string {
	if standIn, known := t.given[word]; known {
		return standIn
	}
	small := lower(word)
	var standIn string
	if small == word {
		standIn = t.joined(word)
	} else {
		standIn = withCaseOf(word, t.word(small))
	}
	if standIn == "" || t.taken[standIn] {
		standIn = withCaseOf(word, t.draw(word))
	}
	return t.give(word, standIn)
}

// withCaseOf lets a provider's change of letter case show in the copy as well.
func withCaseOf(word, standIn string) string {
	if !strings.ContainsAny(word, letters) && lower(word) != word && len(word) > longestSuffix {
		return strings.ToUpper(standIn) // a long stand-in has its letters in other places
	}
	cased := []byte(standIn)
	for i := range min(len(word), len(cased)) {
		if isUpper(word[i]) && cased[i]-'a' <= 'z'-'a' {
			cased[i] &^= 0x20
		}
	}
	return string(cased)
}

// joined returns the stand-in of a word that is two in one, or "": a logical name with a suffix and no separator, or a
// name that makes its provider count as a default one.
func (t *wordTable) joined(word string) string {
	for _, length := range []int{8, 7, 3} {
		if len(word) <= length {
			continue
		}
		stem, suffix := word[:len(word)-length], word[len(word)-length:]
		isRandom := madeOf(suffix, hexDigits) || length == longestSuffix && madeOf(suffix, letters)
		if words := t.stems[stem]; isRandom && words != nil && !madeOf(word, digits) {
			var standIn strings.Builder
			for _, part := range words {
				standIn.WriteString(t.word(part))
			}
			return standIn.String() + t.word(suffix)
		}
	}
	if rest, found := strings.CutPrefix(word, defaultWord); found && !strings.HasPrefix(rest, defaultWord) {
		return defaultWord + t.word(rest)
	}
	return ""
}

// draw returns a stand-in in small letters that nothing else has, and that means nothing to a check.
func (t *wordTable) draw(word string) string {
	t.random.Seed(t.sum("word", word))
	small := lower(word)
	isHex := madeOf(small, hexDigits)
	for try := 0; ; try++ {
		standIn := t.drawOnce(small, len(small)+try/tries, isHex)
		isFree := standIn != small && !t.taken[standIn] && !t.taken[withCaseOf(word, standIn)] && !reserved()[standIn]
		if isFree && madeOf(standIn, hexDigits) == isHex && madeOf(standIn, digits) == madeOf(small, digits) {
			return standIn
		}
	}
}

// drawOnce keeps the places of the digits only in a word that is short enough to be a suffix. In a hash or a key they
// would help to confirm a guess.
func (t *wordTable) drawOnce(word string, length int, isHex bool) string {
	isNumber, isShort := madeOf(word, digits), len(word) <= longestSuffix
	standIn := make([]byte, length)
	for i := range standIn {
		alphabet := letters
		switch {
		case isNumber && i == 0 && length > 1 && (word[0] != '0' || len(word) == 1):
			alphabet = digits[1:] // a number in JSON or in a version has no leading zero
		case isNumber, isShort && i < len(word) && word[i]-'0' <= 9:
			alphabet = digits
		case isHex && isShort:
			alphabet = hexLetters
		case isHex:
			alphabet = hexDigits
		}
		standIn[i] = alphabet[t.random.Uint64()%uint64(len(alphabet))]
	}
	return string(standIn)
}

// squeeze leaves of a name what no provider changes.
func squeeze(name string) string {
	return strings.Join(wordsOf(strings.TrimSuffix(strings.TrimPrefix(lower(name), "alias/"), ".fifo")), "")
}

func (t *wordTable) isName(text string) bool { return t.names[text] }

// isGenerated reports whether a text is some logical name with a suffix of hex digits.
func (t *wordTable) isGenerated(text string) bool {
	text = strings.TrimSuffix(text, ".fifo")
	if len(text) > longestName || len(text) < longestSuffix || !madeOf(text[len(text)-7:], hexDigits) {
		return false
	}
	joined := squeeze(text)
	stem := joined[:len(joined)-7]
	return t.whole[stem] || stem != "" && madeOf(stem[len(stem)-1:], hexDigits) && t.whole[stem[:len(stem)-1]]
}
