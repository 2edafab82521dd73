// Package gate decides whether a preview may go ahead. It passes only what it has seen whole.
package gate

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Rule says what fails the gate.
type Rule string

// The rules.
const (
	Any    Rule = "any"    // every replacement and deletion
	Data   Rule = "data"   // those of what holds data or is protected, and any hazard
	Damage Rule = "damage" // those that a repair of the state avoids
	Never  Rule = "never"
)

// A Result is what the gate comes to.
type Result string

// The results.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	Unknown Result = "unknown" // the preview failed, or is not the whole plan
)

// A Verdict is the gate's answer for one preview.
type Verdict struct {
	Rules  []Rule
	Result Result
	// Reasons are whole sentences.
	Reasons []string
	Changes []Change
}

// A Change is a replacement or a deletion, with what the gate makes of it.
type Change struct {
	explain.Change
	Fails bool
	// Allow is the one that lets it through, or would if it had not expired.
	Allow *config.Allow
}

// IsAllowed reports whether only an allow keeps the change from failing the gate.
func (c Change) IsAllowed() bool { return c.Allow != nil && !c.Fails }

type judge struct {
	Verdict
	settings *config.Config
	// isDamaged holds the resources that damage in the state replaces or deletes.
	isDamaged map[snapshot.URN]bool
}

// Judge applies some rules to a traced preview.
func Judge(traced explain.Traced, assessment explain.Assessment, rules []Rule, settings *config.Config) Verdict {
	j := &judge{Verdict: Verdict{Rules: rules, Result: Passed}, settings: settings, isDamaged: damaged(traced.Causes)}
	for _, change := range traced.Changes {
		j.Changes = append(j.Changes, j.judgeChange(change))
	}
	switch assessment.Outcome {
	case explain.Failed:
		j.conclude(Unknown, "The run failed, so it shows no whole plan.")
	case explain.Recognised:
		j.conclude(Failed, "The input is a message of Pulumi's, and no plan.")
	case explain.Partial:
		j.conclude(Unknown, notWhole)
	default:
		j.judgePlan(traced, assessment)
	}
	j.describeAllows()
	return j.Verdict
}

const notWhole = "The preview may not be the whole plan, so it cannot pass."

func damaged(causes []*explain.Cause) map[snapshot.URN]bool {
	urns := map[snapshot.URN]bool{}
	for _, cause := range causes {
		if cause.Verdict == explain.Damage {
			urns[cause.URN] = true
			for _, affected := range cause.Affected {
				urns[affected.URN] = true
			}
		}
	}
	return urns
}

func (j *judge) has(rule Rule) bool { return slices.Contains(j.Rules, rule) }

func (j *judge) conclude(result Result, reason string) {
	j.Result, j.Reasons = result, append(j.Reasons, reason)
}

// losesData is false for a retained delete, unless an empty object takes the old one's place.
func losesData(c explain.Change) bool {
	return c.HoldsData && (c.HasSuccessor || !c.Retained)
}

func (j *judge) judgeChange(c explain.Change) Change {
	fails := j.has(Any) || j.has(Data) && (losesData(c) || c.Protected) || j.has(Damage) && j.isDamaged[c.URN]
	if !fails {
		return Change{Change: c}
	}
	allow := j.settings.AllowFor(c.URN)
	return Change{Change: c, Allow: allow, Fails: allow == nil || allow.Expires.HasPassed()}
}

func (j *judge) judgePlan(traced explain.Traced, assessment explain.Assessment) {
	j.failOnChanges()
	// An allow is for what the preview shows, and a hazard is harm beyond that.
	if hazards := explain.GroupHazards(traced.Causes); hazards != nil && (j.has(Any) || j.has(Data)) {
		j.conclude(Failed, "The update has a hazard, which no allow waives.")
	}
	hidesChanges := assessment.Unseen > 0 || assessment.Outcome == explain.Destructive && len(j.Changes) == 0
	if j.Result == Passed && j.has(Any) && hidesChanges {
		j.conclude(Failed, "The update replaces or deletes resources that the input does not name.")
	}
	if j.Result == Passed && assessment.MayHideMore {
		j.conclude(Unknown, notWhole)
	}
	if j.has(Data) {
		j.describeExemptions()
	}
	if j.Result == Passed {
		j.Reasons = append(j.Reasons, assessment.Limits...)
	}
}

// describeExemptions says why something that looks like a loss of data does not count as one.
func (j *judge) describeExemptions() {
	var retained, overruled []string
	for _, c := range j.Changes {
		switch {
		case c.Fails:
		case c.HoldsData && !losesData(c.Change):
			retained = append(retained, strconv.Quote(c.URN.Name()))
		case !c.HoldsData && nature.HoldsData(c.URN):
			overruled = append(overruled, strconv.Quote(c.URN.Name()))
		}
	}
	if retained != nil {
		j.Reasons = append(j.Reasons, "Retained, and so not lost: "+words.Some(retained, 5)+".")
	}
	if overruled != nil {
		j.Reasons = append(j.Reasons, "By holdsData in "+j.settings.Path+", no data: "+words.Some(overruled, 5)+".")
	}
}

func (j *judge) failOnChanges() {
	var names []string
	for _, c := range j.Changes {
		if c.Fails {
			names = append(names, fmt.Sprintf("%ss %q%s", c.Action, c.URN.Name(), j.whyFails(c)))
		}
	}
	if names != nil {
		j.conclude(Failed, "It "+words.Some(names, 5)+".")
	}
}

func (j *judge) whyFails(c Change) string {
	switch {
	case losesData(c.Change):
		return " (holds data)"
	case c.Protected:
		return " (protected)"
	case j.isDamaged[c.URN]:
		return " (state damage)"
	}
	return ""
}

// describeAllows says once of each allow what it has let through, or no longer does.
func (j *judge) describeAllows() {
	var allows []*config.Allow
	names := map[*config.Allow][]string{}
	for _, c := range j.Changes {
		if c.Allow == nil {
			continue
		}
		if names[c.Allow] == nil {
			allows = append(allows, c.Allow)
		}
		names[c.Allow] = append(names[c.Allow], strconv.Quote(c.URN.Name()))
	}
	for _, allow := range allows {
		subject := fmt.Sprintf("The allow of %s (%s)", words.Some(names[allow], 5), j.settings.PlaceOf(allow.Line))
		switch {
		case allow.Expires.HasPassed():
			j.Reasons = append(j.Reasons, fmt.Sprintf("%s has expired (%s).", subject, allow.Expires.Text))
		case allow.Expires.Text != "":
			j.Reasons = append(j.Reasons,
				fmt.Sprintf("%s holds until %s: %q.", subject, allow.Expires.Text, allow.Reason))
		default:
			j.Reasons = append(j.Reasons, fmt.Sprintf("%s holds: %q.", subject, allow.Reason))
		}
	}
}

// IsDefault reports whether the verdict says no more than the preview's outcome does.
func (v Verdict) IsDefault() bool {
	hasAllow := func(c Change) bool { return c.Allow != nil }
	isOther := func(rule Rule) bool { return rule != Any }
	return !slices.ContainsFunc(v.Rules, isOther) && !slices.ContainsFunc(v.Changes, hasAllow)
}
