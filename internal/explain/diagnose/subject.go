package diagnose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// These find the resource and the entry that a message is about, where Pulumi does not say.

// takeOnlyStep gives a cause without a resource that of its run's only step with one of some actions.
// A diff does not say whose an error is, but it shows each step that has begun.
func (m *match) takeOnlyStep(actions ...preview.Action) {
	if m.cause.URN != "" || m.message.Run == nil {
		return
	}
	var found []*preview.Step
	for _, action := range actions {
		found = append(found, m.stepsOf(m.message.Run)[action]...)
		if len(found) > 1 {
			return
		}
	}
	if len(found) == 1 {
		m.setURN(found[0].URN)
	}
}

// takeOnlyNamed gives a cause without a resource the only one that passes a test and whose object the message names.
func (m *match) takeOnlyNamed(test func(*snapshot.Resource) bool) {
	if m.cause.URN != "" {
		return
	}
	if named := m.namedEntries(test); len(named) == 1 {
		m.setURN(named[0].URN)
	}
}

// namedEntries returns a few of the entries that pass a test, and whose objects' names or IDs the message has.
func (m *match) namedEntries(test func(*snapshot.Resource) bool) []*snapshot.Resource {
	const mostLookedAt = 64
	var found []*snapshot.Resource
	for _, word := range m.nameWords() {
		named := m.byName()[word]
		for _, r := range named[:min(len(named), mostLookedAt)] {
			if len(found) < mostLookedAt && test(r) && !slices.Contains(found, r) {
				found = append(found, r)
			}
		}
	}
	return found
}

// failedEntry returns the entry that an operation failed on, and the flags that select no other. A URN alone would
// also select the object that is in use beside an old one, so where the entry is not known they ask for the ID.
func (m *match) failedEntry() (*snapshot.Resource, []string) {
	entry := m.entry()
	if entry != nil && entry.HasCopies() {
		entry = m.failedCopy()
	}
	if entry != nil {
		return entry, suggest.Select(m.State, entry, m.needsID(entry))
	}
	return nil, []string{"--urn", m.urnArgument(), "--id", m.likelyID()}
}

// idInMessage matches how AWS's provider names an object: "deleting S3 Bucket (logs)".
var idInMessage = regexp.MustCompile(`\b(?:deleting|reading) [A-Z][\w ]* \((\w\S*)\): `)

// likelyID returns the ID that the message or its step shows, or the placeholder. A wrong one selects nothing.
func (m *match) likelyID() string {
	id := m.find(idInMessage)
	if step := m.step(); id == "" && step != nil && step.Old != nil && m.mask.ID(step.Old) == step.Old.ID {
		id = step.Old.ID
	}
	if id == "" || m.mask.Text(id) != id {
		return suggest.UnknownID
	}
	return id
}

func (m *match) needsID(r *snapshot.Resource) bool {
	return r.HasCopies() && r.ID != "" && m.mask.ID(r) == r.ID
}

// failedCopy chooses among the entries of one URN, or returns nil if it cannot.
func (m *match) failedCopy() *snapshot.Resource {
	if named := m.namedEntries(func(r *snapshot.Resource) bool { return r.URN == m.cause.URN }); len(named) == 1 {
		return named[0]
	}
	if m.message.Op != "delete-replaced" {
		return nil
	}
	var old *snapshot.Resource
	for r := range m.State.Entries(m.cause.URN) {
		if r.Delete && old != nil {
			return nil
		}
		if r.Delete {
			old = r
		}
	}
	return old
}

// forget returns the dry run that forgets the entry that an operation failed on.
func (m *match) forget() suggest.Command {
	entry, selection := m.failedEntry()
	if entry == nil {
		return suggest.Doctor("edit", "forget").With(selection...).With("--keep-dependents")
	}
	return suggest.Forget(m.State, entry, m.needsID(entry))
}

// nameWords returns the words of the message that may be the name or the ID of an object.
func (m *match) nameWords() []string {
	text := urnInText.ReplaceAllString(m.text, " ") // a logical name is often the object's too
	found := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(` "'(),[]`, c) })
	for _, word := range slices.Clone(found) {
		word = strings.TrimRight(word, ".:")
		found = append(found, word, word[strings.LastIndexAny(word, "/:")+1:])
	}
	return found
}

var urnInText = regexp.MustCompile(`urn:pulumi:\S+`)
