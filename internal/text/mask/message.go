package mask

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/credential"
)

// Text returns free text, such as a message of Pulumi's, with each known secret and all that looks like a credential
// replaced by a mask. It takes one line or many; given many, it can also follow a credential across them.
func (m *Masker) Text(text string) string {
	found := slices.Concat(decoding(m.findInMessage)(text), findRandomWords(text), findKeyLines(text), findDumps(text))
	return blank(text, found)
}

func (m *Masker) findInMessage(text string) []span {
	found := findCredentials(text)
	if known := m.plaintexts(); !known.isEmpty() {
		found = slices.Concat(found, known.find(text), findShortSecrets(text, known))
	}
	if quotables := m.quotables(); !quotables.isEmpty() {
		found = append(found, quotables.find(text)...)
	}
	return found
}

// collectQuotables returns what else a message may quote: single lines of secrets, and inputs that are credentials
// but are not marked secret. These are too often ordinary words to hide a whole value for.
func collectQuotables(entries iter.Seq[*snapshot.Resource], known *textSet) *textSet {
	quotables := newTextSet()
	add := func(text string) {
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if len(line) >= shortestPart {
				quotables.add(line)
			}
		}
	}
	for text := range known.whole {
		if strings.Contains(text, "\n") {
			add(text)
		}
	}
	for r := range entries {
		for key, value := range r.Inputs.Members() {
			if value.IsString() && credential.IsAssignedTo(key) {
				add(value.Text())
			}
		}
	}
	return quotables
}

// findShortSecrets finds secrets that are too short to look for everywhere, where they are a word of their own.
func findShortSecrets(text string, known *textSet) []span {
	const shortestWord = 4
	isInner := func(c byte) bool {
		return isAlphanumeric(c) || isInWord(c) && !isQuote(c) && strings.IndexByte(`\=:,;.()[]{}`, c) < 0
	}
	return slices.DeleteFunc(runs(text, shortestWord, isInner), func(s span) bool {
		word := text[s.start:s.end]
		return !known.has(word) || isKeyword(word)
	})
}

// findRandomWords finds long words that change between capitals, small letters and digits as often as a key does.
// Names and paths change far less often, and digests have no capitals.
func findRandomWords(text string) []span {
	const shortestKey = 32
	return slices.DeleteFunc(runs(text, shortestKey, isBase64), func(s span) bool {
		return !looksRandom(text[s.start:s.end])
	})
}

// looksRandom reports whether a word has both cases, and changes the kind of character at two in five places.
func looksRandom(word string) bool {
	changes := 0
	for i := 1; i < len(word); i++ {
		if isUpper(word[i]) != isUpper(word[i-1]) || isLower(word[i]) != isLower(word[i-1]) {
			changes++
		}
	}
	isMixed := word != strings.ToLower(word) && word != strings.ToUpper(word)
	return isMixed && 5*changes >= 2*len(word)
}

// findKeyLines finds lines of nothing but base64, as in a private key whose first line was read apart from them.
func findKeyLines(text string) []span {
	const fullLine = 64
	return slices.DeleteFunc(runs(text, 4, isInLine), func(s span) bool {
		line := strings.TrimSpace(text[s.start:s.end])
		digits := strings.TrimRight(line, "=")
		if digits == "" || !consistsOf(digits, isBase64) {
			return true
		}
		isFull := len(line) >= fullLine && line != strings.ToLower(line) && strings.Count(line, "/") < len(line)/12
		isLast := len(line)%4 == 0 && (digits != line || len(line) >= shortestBase64 && looksRandom(line))
		return !isFull && !isLast
	})
}

// findDumps finds the values that the bridge prints when it cannot encode one. Their secrets are not marked.
func findDumps(text string) []span {
	if !strings.Contains(text, "Encoder failed") {
		return nil
	}
	var found []span
	for _, at := range dump.FindAllStringSubmatchIndex(text, -1) {
		found = append(found, span{at[2], at[3]})
	}
	return found
}

// dump matches a value as Go prints it, up to the bridge's next words or the end of the line.
var dump = regexp.MustCompile(
	`(?m)(?:\(|PropertyValue)("?\{.*?)(?:\): (?:objectEncoder|enc[A-Z]\w+|Expected) |\)?\s*$)`)
