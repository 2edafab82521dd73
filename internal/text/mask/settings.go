package mask

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/provider/credential"
)

// findSettings finds the values of settings that are credentials, by their key or by the name that is paired with
// them. It reads JSON, YAML, connection strings, command lines and Go's printed maps alike, and any fragment of them.
func findSettings(text string) []span {
	s := settingScanner{text: text, groups: []group{{}}}
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '{' || c == '[':
			s.groups = append(s.groups, group{})
		case (c == '}' || c == ']') && len(s.groups) > 1:
			s.groups = s.groups[:len(s.groups)-1]
		case c == '-' && startsListItem(text, at):
			*s.group() = group{}
		case c == ':' || c == '=' || c == ' ':
			at = s.readSetting(at)
		}
	}
	if s.isKubernetesSecret && s.secretData > 0 {
		s.found = append(s.found, span{s.secretData, len(text)})
	}
	return s.found
}

// A settingScanner takes each ":", "=" and space for a possible separator, and reads the key before it and the value
// after it. It follows brackets and list items only to know which settings are siblings.
type settingScanner struct {
	text   string
	groups []group // the objects that are open
	found  []span
	// wordEnd is the end of the last value that had no quotes, which later settings in the same word share.
	wordEnd int
	// hiddenEnd is the end of the last credential.
	hiddenEnd int

	isKubernetesSecret bool
	secretData         int // the offset after the first key that could be a Secret's data
}

// A group is the members of one object, so far.
type group struct {
	isLabelled bool   // it has a name such as DB_PASSWORD
	values     []span // that came before any such name
}

func (s *settingScanner) group() *group { return &s.groups[len(s.groups)-1] }

func startsListItem(text string, at int) bool {
	if !strings.HasPrefix(text[at:], "- ") {
		return false
	}
	indent := skipBack(text, at, isBlank)
	return indent == 0 || isLineBreak(text[indent-1])
}

// readSetting reads the setting around a separator, if there is one, and returns the last offset that it has read.
func (s *settingScanner) readSetting(separator int) int {
	key, assigns := s.keyBefore(separator)
	if !assigns {
		return separator
	}
	if isSecretData(key) && s.secretData == 0 {
		s.secretData = separator + 1
	}
	start := skip(s.text, separator+1, isBlank)
	value, last, isQuoted := quotedValue(s.text, start)
	if isQuoted {
		// A quoted value may be a document of its own, and its brackets are not this one's.
		for _, inner := range findSettings(s.text[value.start:value.end]) {
			s.found = append(s.found, span{value.start + inner.start, value.start + inner.end})
		}
	} else {
		if start >= s.wordEnd {
			s.wordEnd = skip(s.text, start, isInWord)
		}
		value, last = span{start, s.wordEnd}, separator
	}
	s.record(key, value, isQuoted)
	return last
}

// keyBefore returns the name before a separator, and whether the separator assigns to it.
func (s *settingScanner) keyBefore(separator int) (key string, assigns bool) {
	before, after := s.text[:separator], s.text[separator+1:]
	if s.text[separator] == ' ' {
		key = before[skipBack(before, len(before), isNamePart):]
		isStatement := strings.EqualFold(key, "password") && after != "" && isQuote(after[0])
		return key, isStatement || isCredentialFlag(key) && !strings.HasPrefix(after, "-")
	}
	end := len(strings.TrimRight(before, `\"' `))
	start := skipBack(before, end, isNamePart)
	key = before[start:end]
	if key == "" || s.text[separator] == '=' {
		return key, key != ""
	}
	if s.text[separator] == ':' && endsErrorWords(before) {
		return key, false
	}
	// Without a space or a quote beside it, a colon is part of an ARN or the like, except in a map that Go printed.
	isSetApart := end < separator || after == "" || strings.ContainsRune("\\\"' \t\r\n", rune(after[0]))
	isInMap := len(s.groups) > 1 && strings.ContainsRune(" [{", rune(before[max(start-1, 0)]))
	return key, isSetApart || isInMap
}

// endsErrorWords reports whether a text ends in words of an error that only look like the name of a credential.
func endsErrorWords(text string) bool {
	return strings.HasSuffix(text, "malformed RPC secret") || strings.HasSuffix(text, " ExpiredToken") ||
		strings.HasSuffix(text, `secrets manager of type "passphrase"`)
}

// quotedValue reads a string whose quotes may be escaped, as in JSON within JSON. It returns its content and the
// offset of its closing quote. A string that is never closed runs to the end.
func quotedValue(text string, start int) (content span, last int, isQuoted bool) {
	const mostBackslashes = 7
	opening := skip(text, start, isBackslash)
	depth := opening - start
	if opening == len(text) || !isQuote(text[opening]) || depth > mostBackslashes {
		return span{}, 0, false
	}
	for at := opening + 1; at < len(text); at++ {
		if text[at] != text[opening] {
			continue
		}
		// Each backslash of the content stands as twice the quote's own length.
		if backslashes := at - skipBack(text, at, isBackslash); backslashes%(2*depth+2) == depth {
			return span{opening + 1, at - depth}, at, true
		}
	}
	return span{opening + 1, len(text)}, len(text), true
}

// record hides a setting that is a credential, and remembers one that may show another to be.
func (s *settingScanner) record(key string, value span, isQuoted bool) {
	text, group := s.text[value.start:value.end], s.group()
	switch {
	case isEmptySetting(text, isQuoted):
	case credential.IsAssignedTo(key):
		s.hide(value, isQuoted, credential.MayHoldSpaces(key))
	case isValueKey(key) && group.isLabelled:
		s.hide(value, isQuoted, true)
	case isValueKey(key):
		group.values = append(group.values, value)
	case key == "kind" && text == "Secret":
		s.isKubernetesSecret = true
	case isLabelKey(key) && isSensitiveLabel(bareLabel(text)):
		s.found = append(s.found, group.values...)
		group.isLabelled, group.values = true, nil
	}
}

// isEmptySetting reports whether a setting's value gives nothing away. A bare one may end in punctuation.
func isEmptySetting(text string, isQuoted bool) bool {
	if isQuoted {
		return text == "" || isKeyword(text) || text == property.Masked
	}
	head := text[:min(len(text), len("false,"))]
	if end := strings.IndexAny(head, ",}"); end >= 0 {
		return isKeyword(head[:end]) || len(text) == 1
	}
	return text == "" || isKeyword(text) || text == property.Masked
}

// hide records a credential. Where no quote says how far it goes, it errs towards the end of the line.
func (s *settingScanner) hide(value span, isQuoted, mayHoldSpaces bool) {
	if value.end <= s.hiddenEnd {
		return
	}
	switch first := s.text[value.start]; {
	case isQuoted:
	case (first == '|' || first == '>') && value.end-value.start <= 2: // YAML's block of lines
		value.end = len(s.text)
	case first == '{' || first == '[':
		value.end = skip(s.text, value.end, isInLine)
	case mayHoldSpaces:
		value.end = phraseEnd(s.text, value.end)
	}
	s.found = append(s.found, value)
	s.hiddenEnd = value.end
}

// phraseEnd goes on from the end of a word to the end of the line, or to the next setting.
func phraseEnd(text string, end int) int {
	for {
		next := skip(text, end, isBlank)
		wordEnd := skip(text, next, isInWord)
		word := text[next:wordEnd]
		afterName := strings.TrimRight(word[skip(word, 0, isNamePart):], "=") // base64 ends in those
		startsSetting := strings.HasPrefix(word, "--") || strings.HasPrefix(afterName, "=") || afterName == ":"
		if word == "" || startsSetting {
			return end
		}
		end = wordEnd
	}
}

// bareLabel cuts a name off from the punctuation that follows it.
func bareLabel(text string) string {
	text = text[:min(len(text), longestLabel+1)]
	if end := strings.IndexAny(text, ",;}]"); end >= 0 {
		return text[:end]
	}
	return text
}
