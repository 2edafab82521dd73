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

// Fix makes the fixes that the filter selects and the configuration does not ignore.
// It does not refuse a state whose secrets are null: the write path decides that.
func (e Evidence) Fix(s *snapshot.Snapshot, filter fixes.Filter, includeReview bool) (Repaired, error) {
	filter.Ignores = e.Config.Ignores
	options := repair.Options{
		Evidence:         e.Options(s),
		IncludeReview:    includeReview,
		Select:           filter.Selects,
		AllowNullSecrets: true,
	}
	result, err := repair.Fix((*state.State)(s.Handle()), options)
	return Repaired{Result: result, Options: options}, err
}

// LostEntries returns the fixed findings that point to an entry which the state has lost, and which may have had an
// object. The fix lets Pulumi accept the state, but does not bring the entry back.
func (r Repaired) LostEntries() []doctor.Finding {
	var lost []doctor.Finding
	for _, f := range r.Fixed {
		if len(f.Choices) > 0 && (f.Check == checkid.DependencyMissing || f.Check == checkid.ParentMissing) {
			lost = append(lost, f)
		}
	}
	return lost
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
