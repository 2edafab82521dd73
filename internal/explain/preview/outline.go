package preview

import (
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// Outline returns a message that counts in a run as the given one does, and has none of its text. A refusal keeps
// Pulumi's words, with its URNs passed through rename. Any other message becomes filler, after the sign of an error
// if it had one.
func Outline(message, filler string, rename func(snapshot.URN) snapshot.URN) string {
	const protected = "\nas it is currently marked for protection"
	quote := func(quoted string) string { return strconv.Quote(string(rename(unquoteURN(quoted)))) }
	plain := colour.ReplaceAllString(message, "")
	if match := refusedReplacement.FindStringSubmatch(plain); match != nil {
		outline := "error: unable to replace resource " + quote(match[1])
		if match[2] != "" {
			outline += " as part of replacing " + quote(match[2])
		}
		return outline + protected
	}
	if match := refusedDeletion.FindStringSubmatch(plain); match != nil {
		return "error: resource " + quote(match[1]) + " cannot be deleted\nbecause it is protected"
	}
	if match := refusedByOldCLI.FindStringSubmatch(plain); match != nil {
		return "error: refusing to delete protected resource '" + string(rename(snapshot.URN(match[1]))) + "'"
	}
	switch {
	case closingError.MatchString(plain): // it has nothing but Pulumi's words
		return plain
	case yamlError.MatchString(message):
		return colouredYAMLError + filler
	case programError.MatchString(message):
		return "error: " + filler
	}
	return filler
}
