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
func Some(items []string, most int) string { return SomeOf(items[:min(len(items), most)], len(items)) }

// SomeOf is Some for a caller that has put only the first few into words.
func SomeOf(first []string, total int) string {
	if total <= len(first) {
		return strings.Join(first, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(first, ", "), total-len(first))
}

// A List is a heading, with a line for each item.
type List struct {
	Heading string
	Lines   []string
}

func (l List) String() string { return strings.Join(append([]string{l.Heading}, l.Lines...), "\n    ") }

// Size returns a number of bytes in round terms: "512 B", "1.5 kB", "41 MB".
func Size(bytes int) string {
	size := float64(bytes)
	for _, unit := range []string{"B", "kB", "MB"} {
		switch {
		case size < 9.95 && unit != "B":
			return fmt.Sprintf("%.1f %s", size, unit)
		case size < 999.5:
			return fmt.Sprintf("%.0f %s", size, unit)
		}
		size /= 1000
	}
	return fmt.Sprintf("%.1f GB", size)
}
