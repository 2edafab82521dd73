package diagnose

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
)

// Phrase returns the words by which a message is known to be Pulumi's, or "". They are a part of one of the table's
// samples, so they hold nothing of the user's.
func Phrase(message string) string {
	text := strings.Join(strings.Fields(message), " ")
	if commandOutput.MatchString(text) {
		return ""
	}
	for _, e := range table {
		for _, words := range []*pattern.Regexp{e.words.own, e.words.crash} {
			if words == nil {
				continue
			}
			phrase := words.FindString(text)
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
