package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// An Outcome is what a preview comes to as a whole.
type Outcome string

// The outcomes. Only Clear says that the update is safe.
const (
	Clear       Outcome = "clear"       // the whole plan is known, and it replaces and deletes nothing
	Destructive Outcome = "destructive" // it replaces or deletes something
	Partial     Outcome = "partial"     // a part of the plan is not shown, and may replace or delete something
	Failed      Outcome = "failed"      // Pulumi or the program did not finish
	Recognised  Outcome = "recognised"  // the input is no run, but a message whose cause is known
)

// An Assessment is the outcome of a preview, and how far its causes can be trusted.
type Assessment struct {
	Outcome Outcome
	// Replaced and Deleted count resources: those of the causes, or more if the preview's own summary says so.
	Replaced, Deleted int
	// Unseen counts those that only the summary shows.
	Unseen int
	// MayHideMore is set if the plan may replace or delete more than is shown, whatever the outcome.
	MayHideMore bool
	// Limits say, of a whole plan, what it does not cover.
	Limits []string
	// Notes say, in whole sentences, what the answer rests on and what would sharpen it.
	Notes []string
}

// Assess judges a preview, given its trace and the state that it was traced with, which may be nil.
func Assess(p *preview.Preview, traced Traced, state *snapshot.Snapshot) Assessment {
	switch {
	case p.Form != preview.Bare:
		return assessRun(p, traced, state)
	case p.Failure != nil:
		return Assessment{Outcome: Failed}
	}
	return Assessment{Outcome: Recognised}
}

func assessRun(p *preview.Preview, traced Traced, state *snapshot.Snapshot) Assessment {
	var a Assessment
	causes := traced.Causes
	hasState, shortfall, unknownPlace := state != nil, noteOnShortfall(p, state), noteOnUnknownPlace(p)
	a.Replaced, a.Deleted = Count(causes)
	a.Unseen = a.takeSummary(p)
	hasGaps := p.Form.IsText() && p.Summary == nil || shortfall != "" || unknownPlace != ""
	a.Outcome = outcomeOf(p, len(causes)+a.Unseen > 0, hasGaps)
	a.MayHideMore = hasGaps || a.Unseen > 0 || traced.mayBeIncomplete(p)
	notes := []string{noteOnFailure(p), noteOnProtection(p), noteOnGaps(p, a.Unseen)}
	notes = append(notes, unknownPlace, noteOnReplacedProvider(state))
	if a.Outcome == Partial || a.Outcome == Destructive && !p.Blocked {
		notes = append(notes, shortfall)
	}
	if a.Outcome == Clear && p.Form == preview.Diff && !hasState {
		notes = append(notes, "With --diff, Pulumi writes errors to standard error. "+
			"So this only holds if the text has that too, or if Pulumi exited with 0.")
	}
	if len(causes) > 0 {
		notes = append(notes, noteOnUnfound(causes, hasState))
		notes = append(notes, noteOnForm(p, hasState), noteOnOrder(p, causes), noteOnEarlyDeletes(p, state))
	}
	if !hasState && a.Outcome != Failed {
		notes = append(notes, noteOnState(p, len(causes) > 0))
	}
	a.Notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	a.Limits = limitsOf(p, hasState)
	return a
}

func limitsOf(p *preview.Preview, hasState bool) (limits []string) {
	if p.Command == preview.RefreshCommand {
		limits = append(limits, "This is a refresh, which says nothing of the next update.")
	}
	if !hasState {
		limits = append(limits, "Without the state, a deletion that an earlier update has left may not show.")
	}
	return limits
}

func (t Traced) mayBeIncomplete(p *preview.Preview) bool {
	return t.hidesData || p.CutShort || MaySkipDeletes(p)
}

func outcomeOf(p *preview.Preview, isDestructive, hasGaps bool) Outcome {
	switch {
	case p.Failure != nil:
		return Failed
	case p.Form == preview.Events && p.Summary == nil:
		return Partial
	case isDestructive:
		return Destructive
	case hasGaps:
		return Partial
	}
	return Clear
}

// takeSummary raises the counts to those of the summary of a text, and returns how many steps the text lacks.
func (a *Assessment) takeSummary(p *preview.Preview) (unseen int) {
	if p.Summary == nil || !p.Form.IsText() {
		return 0
	}
	unseen = p.Summary.Replaced + p.Summary.Deleted - len(p.Leftovers)
	for _, step := range p.Steps {
		if step.Destructive() {
			unseen--
		}
	}
	if unseen > 0 {
		a.Replaced, a.Deleted = max(a.Replaced, p.Summary.Replaced), max(a.Deleted, p.Summary.Deleted)
	}
	return max(unseen, 0)
}

// noteOnFailure names the harmless steps of a failed run, since no cause shows them.
func noteOnFailure(p *preview.Preview) string {
	if p.Failure == nil {
		return ""
	}
	if p.Failure.Of == "" {
		return "The error stands outside the log's runs. If a later try succeeded, give explain only that part."
	}
	var steps []string
	for _, step := range p.Steps {
		if !step.Destructive() {
			steps = append(steps, string(step.Action)+" "+step.URN.Name())
		}
	}
	note := "Pulumi did not finish, so more may be replaced or deleted. Correct the error, then run explain again."
	if steps != nil {
		note += " The steps that replace and delete nothing are: " + words.Some(steps, 10) + "."
	}
	return note
}

func noteOnProtection(p *preview.Preview) string {
	if !p.Blocked {
		return ""
	}
	note := "Pulumi refuses this plan, because it would replace or delete a protected resource. " +
		"Keep the protection: it is what saves the object. Remove the cause instead."
	if p.CutShort {
		note += " Pulumi stopped there, so the plan may have more steps."
	} else if MaySkipDeletes(p) {
		note += noteOnSkippedDeletes
	}
	return note
}

func noteOnGaps(p *preview.Preview, unseen int) string {
	switch {
	case unseen > 0:
		return fmt.Sprintf("The text's own summary counts %s more that Pulumi replaces or deletes, "+
			"so a part of the text is missing.", words.Count(unseen, "resource"))
	case p.Summary == nil && p.Form.IsText() && p.Failure == nil && !p.Blocked:
		return "The text does not have Pulumi's summary, which begins with \"Resources:\". " +
			"So it may be only a part of the plan."
	case p.Summary == nil && p.Form == preview.Events && p.Failure == nil:
		return "The events end before their summary, so the preview was cut short."
	}
	return ""
}

// noteOnShortfall finds the sign of a failure in a diff that was saved without standard error, where Pulumi writes
// its errors: the summary of a program that stops early counts too few resources.
func noteOnShortfall(p *preview.Preview, state *snapshot.Snapshot) string {
	const mayHaveFailed = " The program may have failed: with --diff, Pulumi writes errors to standard error. " +
		"Keep them in the text with 2>&1."
	switch {
	case p.Form != preview.Diff || p.Summary == nil || p.Command == preview.RefreshCommand:
		return ""
	case state == nil && p.Summary.Total <= 1:
		return "The summary counts no resource but the stack itself." + mayHaveFailed
	case state == nil:
		return ""
	}
	counted := 0
	for _, r := range state.Resources {
		if !r.Delete && !r.External && !r.IsDefaultProvider() {
			counted++
		}
	}
	if p.Summary.Total >= counted {
		return ""
	}
	return fmt.Sprintf("The summary counts %s, and the state has %d.%s",
		words.Count(p.Summary.Total, "resource"), counted, mayHaveFailed)
}

// earlyDeletes returns the resources that a replacement may delete although the preview has no step for them.
func earlyDeletes(p *preview.Preview, state *snapshot.Snapshot) (urns []snapshot.URN) {
	if !p.HidesEarlyDeletes || state == nil {
		return nil
	}
	takesAlong := func(link snapshot.Link) bool {
		source := p.Step(link.URN)
		return link.Kind == snapshot.PropertyLink && source != nil && source.Order == preview.DeletesFirst
	}
	for _, r := range state.Resources {
		if r.IsManaged() && !r.Delete && p.Step(r.URN) == nil && slices.ContainsFunc(r.Links, takesAlong) {
			urns = append(urns, r.URN)
		}
	}
	return urns
}

func noteOnEarlyDeletes(p *preview.Preview, state *snapshot.Snapshot) string {
	var names []string
	for _, urn := range earlyDeletes(p, state) {
		names = append(names, urn.Name())
	}
	if names == nil {
		return ""
	}
	return "A replacement deletes first. If the program no longer has " + words.Some(names, 5) + ", Pulumi may " +
		"delete that along with it. Only a preview with --show-replacement-steps shows this."
}

// noteOnUnfound names the resources of a text that got no URN from the state.
func noteOnUnfound(causes []*Cause, hasState bool) string {
	var names []string
	for _, cause := range causes {
		if hasState && cause.origin != nil && preview.IsStandIn(cause.URN) {
			names = append(names, cause.URN.Name())
		}
	}
	if names == nil {
		return ""
	}
	return "No single entry of the state has the type and the name of " + words.Some(slices.Compact(names), 5) +
		". Either an alias renames it, or the state is of another stack or time."
}

func noteOnForm(p *preview.Preview, hasState bool) string {
	const sharper = " For an exact answer, give explain the output of `pulumi preview --json`."
	source := "the text alone"
	if hasState {
		source = "the text and the state"
	}
	switch {
	case p.Form == preview.Diff:
		return "This rests on " + source + ". A diff shows values, but not which of them force a replacement." + sharper
	case p.Form.IsText():
		return "This rests on " + source + ". The text shows which properties change, but not their values." + sharper
	}
	return ""
}

func noteOnState(p *preview.Preview, hasCauses bool) string {
	gains := []string{"deletions left from earlier updates, which no preview shows"}
	if hasCauses && p.Form != preview.Digest {
		gains = append(gains, "what is protected", "what depends on what", "the damage that a scan finds")
	}
	if hasCauses && slices.ContainsFunc(p.Steps, func(s *preview.Step) bool { return preview.IsStandIn(s.URN) }) {
		gains = append(gains, "the URNs, and the commands that need them")
	}
	return "Pass the state with --state or --stack to add " + strings.Join(gains, "; ") + "."
}
