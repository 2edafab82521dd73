package recovery

import (
	"fmt"
	"slices"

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
	return r != nil && len(r.state.Resources) > 0 && !r.state.WrittenAt().Before(s.WrittenAt())
}

// planSalvage adds to the draft the objects and the pending operations that only the broken file has.
// It lists those that restore cannot add.
func (p *planner) planSalvage(r *remnant) {
	added, lacking := p.newEntries(r.state)
	records := edit.MissingPending(r.state, p.draft.state)
	if len(added)+len(records) > 0 && !p.planRestore(r, added, records) {
		lacking = slices.Concat(lacking, added, records)
	}
	if lacking != nil {
		p.draft.origin.Heading += " The start of the broken file shows that it lacks these objects. The next update " +
			"would make each again, so delete it in the cloud, or adopt it in place of any older entry:"
		p.draft.origin.Lines = describeEntries(r.state, lacking)
	}
}

// newEntries returns the entries whose objects the draft lacks: those that it can take, and those whose URN it has.
func (p *planner) newEntries(start *snapshot.Snapshot) (added, replacements []*snapshot.Resource) {
	trail := identity.NewTrail(start, p.draft.state)
	for _, entry := range start.Resources {
		if holder, _ := trail.Holder(entry); !entry.IsManaged() || entry.Delete || holder != nil {
			continue
		}
		switch own := p.draft.state.Live(entry.URN); {
		case own == nil:
			added = append(added, entry)
		case own.ID != entry.ID:
			replacements = append(replacements, entry)
		}
	}
	return added, replacements
}

// planRestore adds the step that takes entries and records from the broken file, and reports whether that works.
func (p *planner) planRestore(r *remnant, entries, records []*snapshot.Resource) bool {
	restore := edit.Restore{From: r.state, Pending: len(records) > 0}
	command := suggest.Doctor("restore", "--from", r.path, "--partial")
	if restore.Pending {
		command = command.With("--pending")
	}
	for _, urn := range urnsToRestore(r.state, p.draft.state, entries, records) {
		restore.Selector.URNs = append(restore.Selector.URNs, urn)
		command = command.With("--urn", urn)
	}
	result, err := p.try(restore.Apply)
	if err != nil {
		return false
	}
	lines := describeEntries(r.state, slices.Concat(entries, records))
	p.Steps = append(p.Steps, Step{
		Kind:     PrepareState,
		Message:  "The broken file is newer than any whole state. Its start can be read, but not its end.",
		Lists:    []words.List{{Heading: "Add what only that start has:", Lines: lines}},
		Commands: p.edit(command, result),
	})
	return true
}

// urnsToRestore returns those of the entries, and of the parents and providers that an import for a record needs.
// It is never empty, as a restore without a selector takes every entry.
func urnsToRestore(start, draft *snapshot.Snapshot, entries, records []*snapshot.Resource) []string {
	var urns []string
	for _, entry := range entries {
		urns = append(urns, string(entry.URN))
	}
	for _, op := range records {
		provider, _, _ := snapshot.SplitReference(op.Provider)
		for _, urn := range []snapshot.URN{op.Parent, provider} {
			if start.Live(urn) != nil && draft.Live(urn) == nil && !slices.Contains(urns, string(urn)) {
				urns = append(urns, string(urn))
			}
		}
	}
	if urns == nil {
		return []string{string(start.Resources[0].URN)}
	}
	return urns
}

func describeEntries(s *snapshot.Snapshot, entries []*snapshot.Resource) []string {
	masker := mask.New(s)
	lines := make([]string, len(entries))
	for i, entry := range entries {
		if entry.Operation != "" {
			lines[i] = fmt.Sprintf("%s, which the update was %s", entry.URN, entry.Operation)
		} else {
			lines[i] = fmt.Sprintf("%s, with the ID %s", entry.URN, masker.QuotedID(entry))
		}
	}
	return lines
}
