// Package repair applies the fixes that package doctor proposes. It works in memory and does no I/O.
//
// One fix can uncover or enable another, so it scans and fixes in rounds until nothing is left. The result must then
// pass the same guard as any other edit. If it does not, the checks are tried one at a time, and only the fixes of
// those that fail are withheld.
package repair

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/fixes"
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
	choice := fixes.Choice{IncludeReview: options.IncludeReview, Select: options.Select}
	result, err := start.settle(choice.Picks, options.Evidence)
	if err != nil {
		// Fixes that are each right can be wrong together. That must not hold up the others.
		result = start.settleEachCheck(choice, options.Evidence)
	}
	return &result, nil
}

// settle applies the picked fixes until there are none, and has the guard check the outcome.
func (r Result) settle(picks func(doctor.Finding) bool, evidence doctor.Options) (Result, error) {
	before := snapshot.Of(r.State)
	r.Fixed = slices.Clip(r.Fixed) // the caller keeps its own list if this attempt fails
	for range maxRounds {
		var edits [][]snapshot.Edit
		for _, f := range r.Remaining {
			if picks(f) && len(snapshot.EditsOf(f.Fix)) > 0 {
				edits = append(edits, snapshot.EditsOf(f.Fix))
				r.Fixed = append(r.Fixed, f)
			}
		}
		if len(edits) == 0 {
			return r, guard.Check(before, snapshot.Of(r.State), r.Remaining, evidence)
		}
		edited, err := snapshot.Of(r.State).Apply(slices.Concat(edits...))
		if err != nil {
			return r, err
		}
		r.State = (*state.State)(edited.Handle())
		r.Remaining = doctor.Scan(r.State, evidence)
	}
	return r, fmt.Errorf("it has not settled after %d rounds", maxRounds)
}

// settleEachCheck takes the checks in turn, and withholds the fixes of those that fail.
func (r Result) settleEachCheck(choice fixes.Choice, evidence doctor.Options) Result {
	withheld := map[string]error{}
	for _, check := range doctor.Checks() {
		next, err := r.settle(func(f doctor.Finding) bool { return f.Check == check.ID && choice.Picks(f) }, evidence)
		if err != nil {
			withheld[check.ID] = err
			continue
		}
		r = next
	}
	for i, f := range r.Remaining {
		if err := withheld[f.Check]; err != nil && choice.Picks(f) {
			r.Remaining[i].Fix = nil
			r.Remaining[i].Advice = "The repair was withheld (" + err.Error() + "). " +
				"Narrow it with --urn, or use `stack-doctor edit`."
		}
	}
	return r
}
