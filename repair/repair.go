// Package repair applies the fixes that package doctor proposes. It works in memory and does no I/O.
package repair

import (
	"errors"
	"fmt"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/guard"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
	"github.com/stack-doctor/stack-doctor/state"
)

// maxRounds bounds the loop. One fix can enable another, but never many times over.
const maxRounds = 10

// Options choose the fixes. The zero value applies every safe one.
type Options struct {
	// Evidence is passed to each scan.
	Evidence doctor.Options
	// IncludeReview also applies the fixes that a person should review.
	IncludeReview bool
	// Select, if set, limits the fixes to the findings for which it returns true.
	Select func(doctor.Finding) bool
	// AllowNullSecrets repairs a state in which every secret is null. Importing one destroys the secrets.
	AllowNullSecrets bool
}

// A Result is a repaired state. It has no error that the original lacked, and has lost no resource
// but those that a fix said it would drop.
type Result struct {
	State     *state.State
	Fixed     []doctor.Finding // the findings whose fixes were applied
	Remaining []doctor.Finding // the findings of State
}

// Fix scans and repairs until nothing more can be fixed. The original state is not changed.
func Fix(st *state.State, options Options) (*Result, error) {
	result := &Result{State: st, Remaining: doctor.Scan(st, options.Evidence)}
	if guard.HasNullSecrets(result.Remaining) && !options.AllowNullSecrets {
		return nil, errors.New("every secret in the state is null, so importing it would destroy them")
	}
	for range maxRounds {
		var edits []snapshot.Edit
		for _, f := range result.Remaining {
			if options.wants(f) && len(snapshot.EditsOf(f.Fix)) > 0 {
				edits, result.Fixed = append(edits, snapshot.EditsOf(f.Fix)...), append(result.Fixed, f)
			}
		}
		current := snapshot.Of(result.State)
		if len(edits) == 0 {
			if err := guard.Check(snapshot.Of(st), current, result.Remaining, options.Evidence); err != nil {
				return nil, err
			}
			return result, nil
		}
		edited, err := current.Apply(edits)
		if err != nil {
			return nil, fmt.Errorf("applying the fixes: %w", err)
		}
		result.State = (*state.State)(edited.Handle())
		result.Remaining = doctor.Scan(result.State, options.Evidence)
	}
	return nil, fmt.Errorf("the fixes have not settled after %d rounds, so none is applied", maxRounds)
}

func (o Options) wants(f doctor.Finding) bool {
	return f.Fix != nil && (f.Fix.Safe || o.IncludeReview) && (o.Select == nil || o.Select(f))
}
