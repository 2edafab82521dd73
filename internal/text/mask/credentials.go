package mask

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// HoldsCredential recognises private keys, URLs with a password, the tokens of well-known services, and settings
// such as "token: ..." in a text.
func HoldsCredential(text string) bool { return len(findCredentials(text)) > 0 }

// isNoise reports whether a text is mostly bytes that no text has, as when a name is decoded as base64.
func isNoise(text string) bool {
	if utf8.ValidString(text) {
		return false
	}
	high := 0
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			high++
		}
	}
	return 4*high > len(text)
}

func findCredentials(text string) []span {
	if isNoise(text) {
		return nil
	}
	tokens := findTokens(text)
	if !strings.ContainsAny(text, " =@\"'\n\t[{") { // a name or an ID
		return tokens
	}
	return slices.Concat(tokens, findPrivateKeys(text), findURLPasswords(text),
		findDSNPassword(text), findSettings(text))
}

// findPrivateKeys returns one span from the first key to the last, or to the end if that key is not closed.
func findPrivateKeys(text string) []span {
	const marker = "PRIVATE KEY-----"
	start := strings.Index(text, marker)
	if start < 0 {
		return nil
	}
	// With no opening line, the text starts within a key.
	start = max(0, strings.Index(text[:start], "-----BEGIN"))
	end := strings.LastIndex(text, marker)
	if strings.LastIndex(text[:end], "-----END") < strings.LastIndex(text[:end], "-----BEGIN") {
		return []span{{start, len(text)}}
	}
	return []span{{start, end + len(marker)}}
}

func findURLPasswords(text string) []span {
	var found []span
	offset := 0
	for part := range strings.SplitAfterSeq(text, "://") {
		if password, has := urlPassword(part); has && offset > 0 {
			found = append(found, span{offset + password.start, offset + password.end})
		}
		offset += len(part)
	}
	return found
}

// urlPassword finds the password in what follows a URL's scheme. It may hold a "/" or an "@" that nobody escaped.
func urlPassword(rest string) (password span, found bool) {
	rest = rest[:skip(rest, 0, func(c byte) bool { return isInWord(c) && c != '"' })]
	colon, at := strings.IndexByte(rest, ':'), strings.LastIndexByte(rest, '@')
	// A key in place of a user, as in Sentry's addresses.
	if first := strings.IndexAny(rest, ":/@"); first >= 0 && rest[first] == '@' && isTokenBody(rest[:first]) {
		return span{0, first}, true
	}
	if colon < 0 || at <= colon+1 || strings.ContainsAny(rest[:colon], "/[") {
		return span{}, false
	}
	afterDigits := skip(rest, colon+1, isDigit)
	isPort := strings.ContainsRune("/?,;", rune(rest[afterDigits])) && afterDigits > colon+1
	return span{colon + 1, at}, !isPort
}

// findDSNPassword finds the one in user:password@tcp(host)/database, which has no scheme.
func findDSNPassword(text string) []span {
	const marker = "@tcp("
	if !strings.Contains(text, marker) { // a search from the start is much quicker
		return nil
	}
	end := strings.LastIndex(text, marker)
	start := skipBack(text, end, isInWord)
	if colon := strings.IndexByte(text[start:end], ':'); colon >= 0 && start+colon+1 < end {
		return []span{{start + colon + 1, end}}
	}
	return nil
}

// tokenStarts are how the tokens of some services begin, a JSON web token, and the schemes of an Authorization header.
var tokenStarts = [...]string{
	"pul-", "ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "sk_live_", "rk_live_", "AIza",
	"ya29.", "hvs.", "dop_v1_", "eyJhbGci", "Bearer ", "Basic ", "hooks.slack.com/services/",
	"discord.com/api/webhooks/",
}

// startsByFirst holds the indexes in tokenStarts by first byte.
var startsByFirst = func() (byFirst [256][]int) {
	for i, prefix := range tokenStarts {
		byFirst[prefix[0]] = append(byFirst[prefix[0]], i)
	}
	return byFirst
}()

func findTokens(text string) []span {
	isInToken := func(c byte) bool { return isBase64(c) || isNamePart(c) || c == '.' || c == '=' }
	var found []span
	var ends [len(tokenStarts)]int // of the last candidate with each start, within which no other begins
	for start := 0; start < len(text); start = skip(text, start, isAlphanumeric) + 1 {
		for _, i := range startsByFirst[text[start]] {
			if start < ends[i] || !strings.HasPrefix(text[start:], tokenStarts[i]) {
				continue
			}
			body := start + len(tokenStarts[i])
			ends[i] = skip(text, body, isInToken)
			if isTokenBody(text[body:ends[i]]) {
				found = append(found, span{start, ends[i]})
			}
		}
	}
	return found
}

// isTokenBody tells a token from a name with the same start, which is made of short words.
func isTokenBody(text string) bool {
	const shortest, longestWord = 12, 23
	return len(text) >= shortest && looksRandom(text) || len(runs(text, longestWord+1, isAlphanumeric)) > 0
}
