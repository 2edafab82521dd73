// Package words has the small pieces of English that messages share, and makes users' text safe to print.
package words

import (
	"fmt"
	"strconv"
	"strings"
)

// Count returns a number with its noun: "1 resource", "2 resources", "2 entries".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Some joins the first few items and counts the rest.
func Some(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// A List is a heading, with a line for each item.
type List struct {
	Heading string
	Lines   []string
}

func (l List) String() string { return strings.Join(append([]string{l.Heading}, l.Lines...), "\n    ") }
