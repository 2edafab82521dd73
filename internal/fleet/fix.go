package fleet

import (
	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/fixes"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/repair"
	"github.com/stack-doctor/stack-doctor/state"
)

// Repaired is a state after its fixes, in memory.
type Repaired struct {
	*repair.Result
	// Options are those that it was repaired with.
	Options repair.Options
}

// Fix makes the fixes that the filter selects.
// It does not refuse a state whose secrets are null: the write path decides that.
func (e Evidence) Fix(s *snapshot.Snapshot, filter fixes.Filter, includeReview bool) (Repaired, error) {
	options := repair.Options{
		Evidence:         e.Options(s),
		IncludeReview:    includeReview,
		Select:           filter.Selects,
		AllowNullSecrets: true,
	}
	result, err := repair.Fix((*state.State)(s.Handle()), options)
	return Repaired{Result: result, Options: options}, err
}

// Losses are the resources that the state has lost, and which may have had an object. Their fixes let Pulumi accept
// the state, but do not bring the entries back.
type Losses struct {
	Unlinked    Loss // the links to them are dropped
	Substituted Loss // they are parents, and placeholders stand in for them
}

// Losses returns what the fixes leave for the user to restore.
func (r Repaired) Losses() Losses {
	var unlinked, substituted []doctor.Finding
	for _, f := range r.Fixed {
		switch {
		case !offersOnlyRestore(f):
		case f.Check == checkid.ParentMissing:
			substituted = append(substituted, f)
		case f.Check == checkid.DependencyMissing && len(snapshot.EditsOf(f.Fix)) > 0: // a link to a parent stays
			unlinked = append(unlinked, f)
		}
	}
	return Losses{Unlinked: lossOf(unlinked), Substituted: lossOf(substituted)}
}

// MoreWithReview counts the fixes that including those for review would add. It makes them to count them: one may
// lead to others, or be withheld.
func (r Repaired) MoreWithReview() int {
	options := r.Options
	choice := fixes.Choice{IncludeReview: options.IncludeReview, Select: options.Select}
	if !choice.WorthReview(r.Remaining) {
		return 0
	}
	options.IncludeReview = true
	reviewed, err := repair.Fix(r.State, options)
	if err != nil {
		return 0
	}
	return len(reviewed.Fixed)
}
