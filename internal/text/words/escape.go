package words

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// unsafeRune reports whether a character could move a terminal's cursor, break a line or reorder one.
func unsafeRune(c rune) bool {
	return c < ' ' || c >= 0x7f && (c == utf8.RuneError || !unicode.IsGraphic(c))
}

// Plain returns users' text with anything that a terminal or a CI runner would act on written as an escape.
func Plain(text string) string {
	if strings.Contains(text, "##") {
		text = runnerMarks.ReplaceAllString(text, `#\x23$1`)
	}
	if !strings.ContainsFunc(text, unsafeRune) {
		return text
	}
	var out strings.Builder
	for _, c := range text {
		if unsafeRune(c) {
			quoted := strconv.QuoteRuneToASCII(c)
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

// runnerMarks start the commands that Azure Pipelines, TeamCity and GitHub Actions find anywhere in a line of a log.
var runnerMarks = regexp.MustCompile(`(?i)##((?:vso|teamcity)?\[)`)

// InertJSON returns JSON text that means the same, and holds no command for a CI runner.
func InertJSON(text []byte) []byte {
	if !bytes.Contains(text, []byte("##")) {
		return text
	}
	return runnerMarks.ReplaceAll(text, []byte(`#\u0023$1`))
}

// Line returns a whole line of output in which users' text stays text, also in the log of a CI job.
// GitHub Actions takes a line that starts with :: for a command, however far it is indented.
func Line(text string) string {
	text = Plain(text)
	if rest := strings.TrimLeftFunc(text, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		text = text[:len(text)-len(rest)] + `\x3a` + rest[1:]
	}
	return text
}
