package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A Placement is what follows from where a state is stored.
type Placement struct {
	// LiveName is what --stack takes for the stack that the state came from. It is the full name where that is
	// known; an export shows no organization.
	LiveName string
	// Misplaced holds a finding if the state is stored as another stack than its URNs say, or in a form that Pulumi
	// cannot load.
	Misplaced []doctor.Finding
	// foreignKey holds a finding if the secrets' key is that of a stack in another organization.
	foreignKey []doctor.Finding
}

// place returns what the source's name or path says of its stack.
func (source Source) place() store.Place {
	if source.Stack == "" && source.IsBackendFile() {
		return source.Stored.Place
	}
	return source.Place
}

// FullName returns PROJECT/STACK, as the stack is stored or else as its URNs say. In Pulumi Cloud that follows the
// organization, if the stack was named with one. s may be nil.
func (source Source) FullName(s *snapshot.Snapshot) string {
	place := source.place()
	if s != nil {
		place = store.Place{Project: cmp.Or(place.Project, s.Project), Stack: cmp.Or(place.Stack, s.Stack)}
	}
	if organization, _, isNamed := strings.Cut(source.Stack, "/"); isNamed && organization+"/" != store.DIYPrefix {
		return organization + "/" + place.String()
	}
	return strings.Clone(place.String())
}

// Locate returns the placement of the source's state. For a checkpoint it looks at the folders around the file.
func (source Source) Locate(s *snapshot.Snapshot) Placement {
	stored := source.storedAs(s)
	return Placement{
		LiveName:   source.liveName(s, stored),
		Misplaced:  slices.Concat(source.unloadable(s), source.misplaced(s, stored)),
		foreignKey: source.foreignKey(s),
	}
}

// foreignKey compares the organization, which only a live stack's name shows. The check itself compares the rest.
func (source Source) foreignKey(s *snapshot.Snapshot) []doctor.Finding {
	organization, _, isNamed := strings.Cut(source.Stack, "/")
	if !isNamed || organization+"/" == store.DIYPrefix {
		return nil
	}
	key, has := s.CloudKey()
	if !has || !key.NamesStackOf(s) || strings.EqualFold(key.Organization, organization) {
		return nil
	}
	message := fmt.Sprintf("the key is that of %s, but this stack is in the organization %s", key, organization)
	return []doctor.Finding{config.NewFinding(checkid.SecretKeyForeign, message)}
}

func (source Source) liveName(s *snapshot.Snapshot, stored store.Place) string {
	if source.Stack != "" {
		return source.Stack
	}
	if stored.Project != "" {
		return stored.DIYName()
	}
	return s.Stack
}

// storedAs returns where a checkpoint lies in its backend, or else the name that it has inside.
func (source Source) storedAs(s *snapshot.Snapshot) store.Place {
	if s.Checkpoint && source.Stored.InReach() || source.IsBackendFile() {
		return source.Stored.Place
	}
	return store.PlaceOfName(s.CheckpointName())
}

func (source Source) misplaced(s *snapshot.Snapshot, stored store.Place) []doctor.Finding {
	if len(s.Resources) == 0 {
		return nil
	}
	owner := store.PlaceOf(s)
	named := source.Place
	// After `pulumi stack rename`, a checkpoint has the old name inside until its next write.
	if s.Checkpoint && stored != owner {
		named = store.PlaceOfName(s.CheckpointName())
	}
	switch {
	case named.OtherProject(owner): // Pulumi itself put the state under that name
		return mismatch(doctor.Error, named, owner)
	case stored.OtherProject(owner): // a path proves less: a copy of a backend may be rearranged
		return mismatch(doctor.Warning, stored, owner)
	case source.Place.Other(owner): // only a forced import gets another stack's state into a live one
		return mismatch(doctor.Warning, named, owner)
	}
	return nil
}

func mismatch(severity doctor.Severity, stored, owner store.Place) []doctor.Finding {
	message := fmt.Sprintf("it is stored as %s, but its resources are those of %s", stored, owner)
	f := config.NewFinding(checkid.StackMismatch, message)
	f.Severity = severity
	suggest.SetSteps(&f, suggest.Doctor("import", suggest.OlderState, "--discard-newer"))
	return []doctor.Finding{f}
}
