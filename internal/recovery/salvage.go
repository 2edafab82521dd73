package recovery

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A remnant is the start of a checkpoint that is cut short.
type remnant struct {
	path  string
	state *snapshot.Snapshot
}

// isNewerThan also holds for an edit of that state. r may be nil.
func (r *remnant) isNewerThan(s *snapshot.Snapshot) bool {
	return r != nil && !r.state.WrittenAt().Before(s.WrittenAt())
}

// planSalvage adds to the draft the objects that only the broken file has. It lists those that restore cannot add.
func (p *planner) planSalvage(r *remnant) {
	restore := edit.Restore{From: r.state}
	command := suggest.Doctor("restore", "--from", r.path, "--partial")
	masker, trail := mask.New(r.state), identity.NewTrail(r.state, p.draft.state)
	var added, lacking []string
	for _, entry := range r.state.Resources {
		own := p.draft.state.Live(entry.URN)
		if holder, _ := trail.Holder(entry); !entry.IsManaged() || entry.Delete || holder != nil {
			continue
		}
		line := fmt.Sprintf("%s, with the ID %s", entry.URN, masker.QuotedID(entry))
		switch {
		case own == nil:
			added = append(added, line)
			restore.Selector.URNs = append(restore.Selector.URNs, string(entry.URN))
			command = command.With("--urn", string(entry.URN))
		case own.ID != entry.ID:
			lacking = append(lacking, line)
		}
	}
	if added != nil {
		if result, err := p.try(restore.Apply); err == nil {
			p.Steps = append(p.Steps, Step{
				Kind:     PrepareState,
				Message:  "The broken file is newer than any whole state. Its start can be read, but not its end.",
				Lists:    []words.List{{Heading: "Add the entries that only that start has:", Lines: added}},
				Commands: p.edit(command, result),
			})
		} else {
			lacking = append(lacking, added...)
		}
	}
	if lacking != nil {
		p.draft.origin.Heading += " The start of the broken file shows that it lacks these objects:"
		p.draft.origin.Lines = lacking
	}
}
