package diagnose

import (
	"regexp"
	"slices"
	"strings"
)

// Phrase returns the words by which a message is known to be Pulumi's, or "". They are a part of one of the table's
// samples, so they hold nothing of the user's.
func Phrase(message string) string {
	text := strings.Join(strings.Fields(message), " ")
	if commandOutput.MatchString(text) {
		return ""
	}
	for _, e := range table {
		for _, pattern := range []*regexp.Regexp{e.words.own, e.words.crash} {
			if pattern == nil {
				continue
			}
			phrase := pattern.FindString(text)
			isIn := func(sample string) bool {
				return strings.Contains(strings.Join(strings.Fields(sample), " "), phrase)
			}
			if phrase != "" && slices.ContainsFunc(e.Samples, isIn) {
				return phrase
			}
		}
	}
	return ""
}
