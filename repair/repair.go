// Package repair applies the fixes that package doctor proposes. It works in memory and does no I/O.
package repair

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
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

// A Result is a repaired state. It has no error that the original lacked, has lost no resource
// but those that a fix said it would drop, and has given no cloud object a second owner.
type Result struct {
	State     *state.State
	Fixed     []doctor.Finding // the findings whose fixes were applied
	Remaining []doctor.Finding // the findings of State
}

// Fix scans and repairs until nothing more can be fixed. The original state is not changed.
func Fix(st *state.State, options Options) (*Result, error) {
	start := Result{State: st, Remaining: doctor.Scan(st, options.Evidence)}
	if guard.HasNullSecrets(start.Remaining) && !options.AllowNullSecrets {
		return nil, errors.New("every secret in the state is null, so importing it would destroy them")
	}
	result, err := start.settle(options)
	if err != nil {
		// Fixes that are each right can be wrong together. That must not hold up the others.
		result = start.settleEachCheck(options)
	}
	return &result, nil
}

// settle applies the wanted fixes until there are none, and puts the outcome before the guard.
func (r Result) settle(options Options) (Result, error) {
	before := snapshot.Of(r.State)
	r.Fixed = slices.Clip(r.Fixed)
	for range maxRounds {
		var edits []snapshot.Edit
		for _, f := range r.Remaining {
			if options.wants(f) && len(snapshot.EditsOf(f.Fix)) > 0 {
				edits, r.Fixed = append(edits, snapshot.EditsOf(f.Fix)...), append(r.Fixed, f)
			}
		}
		if len(edits) == 0 {
			return r, guard.Check(before, snapshot.Of(r.State), r.Remaining, options.Evidence)
		}
		edited, err := snapshot.Of(r.State).Apply(edits)
		if err != nil {
			return r, err
		}
		r.State = (*state.State)(edited.Handle())
		r.Remaining = doctor.Scan(r.State, options.Evidence)
	}
	return r, fmt.Errorf("it has not settled after %d rounds", maxRounds)
}

// settleEachCheck takes the checks in turn, and withholds the fixes of those that fail.
func (r Result) settleEachCheck(options Options) Result {
	withheld := map[string]error{}
	for _, check := range doctor.Checks() {
		narrowed := options
		narrowed.Select = func(f doctor.Finding) bool { return f.Check == check.ID && options.wants(f) }
		if next, err := r.settle(narrowed); err == nil {
			r = next
		} else {
			withheld[check.ID] = err
		}
	}
	for i, f := range r.Remaining {
		if err := withheld[f.Check]; err != nil && options.wants(f) {
			r.Remaining[i].Fix, r.Remaining[i].Advice = nil, "The repair was withheld ("+err.Error()+"). Narrow it with --urn, or use `stack-doctor edit`."
		}
	}
	return r
}

func (o Options) wants(f doctor.Finding) bool {
	return f.Fix != nil && (f.Fix.Safe || o.IncludeReview) && (o.Select == nil || o.Select(f))
}
