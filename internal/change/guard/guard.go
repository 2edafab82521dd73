// Package guard decides whether an edited state may be written. Nothing configures it.
//
// It judges the result, not the edits, so it holds for any repair or verb. A state may keep the faults that it had.
// It may not gain an error, lose a resource that no edit named, or give a cloud object a second owner.
package guard

import (
	"fmt"
	"slices"
	"sync"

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
	if err := check(before, after, findings, options); err != nil {
		return fmt.Errorf("refusing the result: %w", err)
	}
	return nil
}

func check(before, after *snapshot.Snapshot, findings []doctor.Finding, options doctor.Options) error {
	if len(after.Resources) == 0 {
		return snapshot.ErrNoResources
	}
	renamed, err := checkSurvivors(before, after)
	if err != nil {
		return err
	}
	// The old state is read again only if the result has a fault that may be new.
	if hasFinding(findings, checkid.SharedID) {
		if err := checkOwners(before, after); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(findings, isError) {
		return nil
	}
	return checkErrors(countErrors(before, options, renamed), findings)
}

// checkSurvivors refuses the loss of an entry, or of its URN or ID, unless an edit named it.
// It returns the new URN of each entry that was renamed.
func checkSurvivors(before, after *snapshot.Snapshot) (map[string]string, error) {
	survivors := make(map[int]*snapshot.Resource, len(after.All))
	for _, r := range after.All {
		survivors[r.Origin] = r
	}
	renamed := map[string]string{}
	for _, old := range before.All {
		if old.Origin < 0 { // an earlier edit added it, so it cannot be traced
			continue
		}
		r := survivors[old.Origin]
		isIntact := r != nil && r.URN == old.URN && r.ID == old.ID
		if !isIntact && !after.Named(old.Origin) {
			return nil, fmt.Errorf("it lacks %s, which no edit named", old.URN)
		}
		if r != nil && r.URN != old.URN {
			renamed[string(old.URN)] = string(r.URN)
		}
	}
	return renamed, nil
}

// countErrors counts the errors of the old state, under the new URNs. It keeps none, as they may be millions.
func countErrors(before *snapshot.Snapshot, options doctor.Options, renamed map[string]string) map[errorKey]int {
	counts := map[errorKey]int{}
	var counting sync.Mutex
	doctor.ScanFunc((*state.State)(before.Handle()), options, func(f doctor.Finding) bool {
		if urn, isRenamed := renamed[f.URN]; isRenamed {
			f.URN = urn
		}
		if isError(f) {
			counting.Lock()
			defer counting.Unlock()
			counts[keyOf(f)]++
		}
		return false
	})
	return counts
}

// checkErrors refuses more errors of a check on a resource than are allowed.
func checkErrors(allowed map[errorKey]int, after []doctor.Finding) error {
	for _, f := range after {
		if !isError(f) {
			continue
		}
		if allowed[keyOf(f)] == 0 {
			return fmt.Errorf("it would have a new error, %s, on %s: %s", f.Check, f.URN, f.Message)
		}
		allowed[keyOf(f)]--
	}
	return nil
}

func hasFinding(findings []doctor.Finding, id string) bool {
	return slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Check == id })
}

func isError(f doctor.Finding) bool { return f.Severity == doctor.Error }

// An errorKey identifies an error across an edit. It has no path, as dropping one link renumbers the others.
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
