// Package guard decides whether an edited state may be written. Nothing configures it.
package guard

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/state"
)

// Scan runs the checks on a snapshot.
func Scan(s *snapshot.Snapshot, options doctor.Options) []doctor.Finding {
	return doctor.Scan((*state.State)(s.Handle()), options)
}

// Check refuses a result that has a new error, lacks a resource that no edit named, or gives an object a second owner.
// findings are those of after, scanned with options.
func Check(before, after *snapshot.Snapshot, findings []doctor.Finding, options doctor.Options) error {
	if before == after {
		return nil
	}
	if len(after.Resources) == 0 {
		return fmt.Errorf("refusing the result: %w", snapshot.ErrNoResources)
	}
	survivors := make(map[int]*snapshot.Resource, len(after.All))
	for _, r := range after.All {
		survivors[r.Origin] = r
	}
	renamed := map[string]string{}
	for _, old := range before.All {
		r := survivors[old.Origin]
		if old.Origin >= 0 && !after.Named(old.Origin) && (r == nil || r.URN != old.URN || r.ID != old.ID) {
			return fmt.Errorf("refusing the result: it lacks %s, which no edit named", old.URN)
		}
		if old.Origin >= 0 && r != nil && r.URN != old.URN {
			renamed[string(old.URN)] = string(r.URN)
		}
	}
	if slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Check == checkid.SharedID }) {
		if err := checkOwners(before, after); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(findings, isError) {
		return nil
	}

	known := map[errorKey]int{}
	for _, f := range Scan(before, options) {
		if urn, kept := renamed[f.URN]; kept {
			f.URN = urn
		}
		if isError(f) {
			known[keyOf(f)]++
		}
	}
	for _, f := range findings {
		if !isError(f) {
			continue
		}
		if known[keyOf(f)]--; known[keyOf(f)] < 0 {
			return fmt.Errorf("refusing the result: it would have a new error, %s, on %s: %s", f.Check, f.URN, f.Message)
		}
	}
	return nil
}

func isError(f doctor.Finding) bool { return f.Severity == doctor.Error }

// An errorKey has no path: dropping one link renumbers the others.
type errorKey struct{ check, urn string }

func keyOf(f doctor.Finding) errorKey {
	// These are faults of the whole state, reported at whichever resource comes first.
	if f.Check == checkid.DependencyCycle || f.Check == checkid.SecretNull {
		return errorKey{check: f.Check}
	}
	return errorKey{f.Check, f.URN}
}

// Refused reports whether `pulumi stack import` refuses a state with these findings, unless it is forced.
func Refused(s *snapshot.Snapshot, findings []doctor.Finding) bool {
	refusing := map[string]bool{}
	for _, check := range doctor.Checks() {
		refusing[check.ID] = check.Refused
	}
	return slices.ContainsFunc(findings, func(f doctor.Finding) bool { return refusing[f.Check] }) ||
		slices.ContainsFunc(s.Resources, func(r *snapshot.Resource) bool { return r.Parts.Stack != s.Stack })
}

// HasNullSecrets reports whether importing a state with these findings would destroy its secrets.
func HasNullSecrets(findings []doctor.Finding) bool {
	return slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Check == checkid.SecretNull })
}
