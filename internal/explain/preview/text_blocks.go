package preview

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A block is what the diff shows of one step: a header, lines in brackets about the resource, and its properties.
type block struct {
	sighting                 *sighting
	column                   int  // of the header's type
	protected, unprotected   bool // the lock is closed, or it opens
	id                       string
	oldProvider, newProvider string
	body                     bodyReader
}

var (
	blockHeader = pattern.MustCompile(`^(.+): \((same|create|update|delete|replace|read|refresh|discard|import|` +
		`(?:create|read|import)-replacement|(?:delete|discard)-replaced|remove-pending-replace)(\[retain\])?\)` +
		`(?: *(🔒|:lock:)| *(🔓|:unlock:))?`)
	blockFact = pattern.MustCompile(`^\[(id=|urn=|provider=|provider: )(.*)\]$`)
	// unknownID matches the end of a reference to a provider that has not been made yet.
	unknownID = pattern.MustCompile(`::(?:\[unknown\]|output<string>|computed<string>)$`)
)

// readHeader begins a block if the line is a header, such as "+-aws:s3/bucket:Bucket: (replace)".
func (t *textReader) readHeader(l line) bool {
	if !strings.Contains(l.text, ": (") {
		return false
	}
	match := blockHeader.FindStringSubmatch(l.text)
	if match == nil || strings.Contains(match[1], `: "`) { // the second is a property that quotes a header
		return false
	}
	s := &sighting{op: match[2], retained: match[3] != ""}
	s.block = &block{
		sighting: s, column: l.column, protected: match[4] != "", unprotected: match[5] != "",
	}
	// Prose may come before the type.
	s.typ = strings.TrimLeft(match[1][strings.LastIndex(match[1], " ")+1:], markSigns)
	urn := snapshot.URN(match[1]) // with --urns
	if urn.Valid() {
		s.typ = urn.Parts().Type
	}
	t.add(s)
	if urn.Valid() {
		t.run.identify(s, urn)
	}
	t.open = s.block
	return true
}

func (r *textRun) identify(s *sighting, urn snapshot.URN) {
	parts := urn.Parts()
	s.urn, s.typ, s.name = urn, parts.Type, parts.Name
	r.showsRoot(rootName(parts))
}

// startOfMessage tells a message from a property named error, whose value is quoted or is one word.
var startOfMessage = pattern.MustCompile(`^(?:error|warning): +[^"\s]\S* (?:[^=]|$)`)

// isEndedBy reports whether a line is a message, and not a line of a long string that the block shows.
func (b *block) isEndedBy(l line) bool {
	isInString := b.body.passage != nil && l.column > b.column
	return l.marks == "" && (l.text[0] == 'e' || l.text[0] == 'w') && !isInString && startOfMessage.MatchString(l.text)
}

// readInBlock reports whether a line is a part of the open block.
func (t *textReader) readInBlock(l line) bool {
	b := t.open
	fact := blockFact.FindStringSubmatch(l.text)
	if fact == nil {
		return b.body.read(l)
	}
	switch value := fact[2]; {
	case b.body.entries != nil, fact[1] == "id=" && b.id != "", fact[1] == "urn=" && b.sighting.urn != "":
		t.open = nil // the header of another block is missing
	case fact[1] == "id=":
		b.id = value
	case fact[1] == "urn=":
		if urn := snapshot.URN(value); urn.Valid() {
			t.run.identify(b.sighting, urn)
		}
	default:
		was, is, changes := strings.Cut(value, " => ")
		if !changes {
			is = was
		}
		b.oldProvider, b.newProvider = was, unknownID.ReplaceAllString(is, "::"+sig.UnknownStringValue)
	}
	return true
}
