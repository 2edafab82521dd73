package yamltree

import (
	"fmt"
	"regexp"
	"strings"
)

// slips are what an editor or a paste leaves in YAML, and the parser's errors do not name.
var slips = []struct {
	sign *regexp.Regexp
	what string
}{
	{regexp.MustCompile("(?m)^```"), "a Markdown fence"},
	{regexp.MustCompile(`(?m)^ *\t`), "a tab in its indentation, where YAML needs spaces"},
	{regexp.MustCompile(`(?m)(?:^ *|[:-])\x{A0}`), "a no-break space, where YAML needs a plain one"},
}

// Hint returns what to add to the parser's error for a text, or "". It quotes nothing.
func Hint(text string) string {
	for _, slip := range slips {
		if at := slip.sign.FindStringIndex(text); at != nil {
			return fmt.Sprintf("; line %d has %s", 1+strings.Count(text[:at[0]], "\n"), slip.what)
		}
	}
	return ""
}
