package snapshot

import (
	"errors"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// ErrRedacted is returned in place of a file that would pass for a real state.
var ErrRedacted = errors.New("it is a redacted copy, whose names, IDs and values are stand-ins, " +
	"so it must not reach a stack")

// redactedMark begins the "version" of a redacted copy. Pulumi needs a number there, so every release of it refuses
// the file before it looks at --force, and no JSON tool drops the mark in passing.
const redactedMark = `"redacted:`

// RedactedVersion returns the JSON that a redacted copy has for a version, which is "" if the original states none.
func RedactedVersion(version string) string { return redactedMark + version + `"` }

// Document returns the whole JSON of the state, without any messages around it.
func (s *Snapshot) Document() property.Value { return s.document }

// readRedactedMark notes the mark of a redacted copy, and leaves in the envelope the version that is inside it.
func (s *Snapshot) readRedactedMark(envelope map[string]property.Value) {
	stated := envelope["version"]
	if s.Redacted = strings.HasPrefix(stated.Raw, redactedMark); s.Redacted {
		envelope["version"] = property.Span(s.text, stated.Offset+len(redactedMark), stated.End()-1)
	}
}
