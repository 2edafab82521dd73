package yamltree

import (
	"fmt"
	"regexp"
	"strings"
)

// Limits bound the time and memory that one text can take.
type Limits struct {
	// MiB is the most that the text may have.
	MiB int
	// Entries is the most that countEntries may find. The parser takes up to 600 bytes for each.
	Entries int
	// AliasedValues and AliasedMiB are the most that all aliases together may stand for. A key counts as a value.
	AliasedValues, AliasedMiB int
}

// FileLimits are for the files that people write and keep: configurations, migrations and Pulumi's own.
var FileLimits = Limits{MiB: 16, Entries: 500_000, AliasedValues: 400_000, AliasedMiB: 16}

const (
	// maxDepth is several times that of the deepest schemas in CustomResourceDefinitions.
	maxDepth = 200
	// maxTagBytes bounds the %TAG directives, whose prefixes the parser copies into every node that uses one.
	maxTagBytes = 256
)

// A LimitError says which limit a text is past. It quotes nothing from the text.
type LimitError string

func (e LimitError) Error() string { return string(e) }

func limitErrorf(format string, args ...any) error { return LimitError(fmt.Sprintf(format, args...)) }

// checkText applies the limits that must hold before parsing, as the parser builds a whole document at once.
func (l Limits) checkText(text string) error {
	switch {
	case len(text) > l.MiB<<20:
		return limitErrorf("the YAML is larger than the limit of %d MiB", l.MiB)
	case countEntries(text) > l.Entries:
		return limitErrorf("the YAML has more than the limit of %d entries", l.Entries)
	case hasLongTagDirectives(text):
		return limitErrorf("the YAML's %%TAG directives are longer than the limit of %d bytes", maxTagBytes)
	}
	return nil
}

// countEntries counts the marks that can start a key's value, an item or a comment. Each makes at most three nodes.
// It also counts those within strings, which only a parser could tell apart.
func countEntries(text string) (count int) {
	for i := range len(text) {
		switch text[i] {
		case ',', '[', '{', '#':
			count++
		case ':', '-', '?':
			// Some line breaks are not ASCII.
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' {
				count++
			}
		}
	}
	return count
}

var tagDirective = regexp.MustCompile(`^[ \t]+![\w-]*!?[ \t]+\S+`)

func hasLongTagDirectives(text string) bool {
	length := 0
	for length <= maxTagBytes {
		var found bool
		if _, text, found = strings.Cut(text, "%TAG"); !found {
			return false
		}
		length += len(tagDirective.FindString(text))
	}
	return true
}
