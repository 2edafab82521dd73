// Package fixes decides which of the fixes that a scan proposes are made. The repair loop asks it, and so does
// the advice that names a fix command, so that the advice and the command agree.
package fixes

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
)

// A Choice picks fixes. The zero value picks every safe one, as `fix` does with no flags.
type Choice struct {
	// IncludeReview also picks the fixes that a person should review.
	IncludeReview bool
	// Select, if set, limits the choice to the findings for which it returns true.
	Select func(doctor.Finding) bool
}

// Picks reports whether the finding's fix is made.
func (c Choice) Picks(f doctor.Finding) bool {
	if f.Fix == nil {
		return false
	}
	return (f.Fix.Safe || c.IncludeReview) && c.selects(f)
}

// PicksAny reports whether any of the findings' fixes is made.
func (c Choice) PicksAny(findings []doctor.Finding) bool {
	return slices.ContainsFunc(findings, c.Picks)
}

// WorthReview reports whether to point the user to --include-review for the findings that this choice leaves.
// Fixes of notes alone are not worth the user's time.
func (c Choice) WorthReview(remaining []doctor.Finding) bool {
	return !c.IncludeReview && slices.ContainsFunc(remaining, func(f doctor.Finding) bool {
		return f.Fix != nil && f.Severity > doctor.Note && c.selects(f)
	})
}

func (c Choice) selects(f doctor.Finding) bool { return c.Select == nil || c.Select(f) }

// A Filter holds the limits that a user can put on a Choice. The zero value has none.
type Filter struct {
	// None lets no finding pass.
	None bool
	// Only and Skip hold check IDs. An empty Only or URNs is no limit.
	Only, Skip, URNs []string
	// Ignores, if set, reports whether the configuration hides a finding.
	Ignores func(doctor.Finding) bool
}

// Selects reports whether the finding passes every limit. It serves as the Select of a Choice.
func (l Filter) Selects(f doctor.Finding) bool {
	switch {
	case l.None, slices.Contains(l.Skip, f.Check):
		return false
	case l.Ignores != nil && l.Ignores(f):
		return false
	}
	return allows(l.Only, f.Check) && allows(l.URNs, f.URN)
}

func allows(limit []string, value string) bool {
	return len(limit) == 0 || slices.Contains(limit, value)
}
