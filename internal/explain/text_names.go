package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

// A renewal is a name that a diff shows being generated anew. That is either why the resource is replaced, because
// the state has lost the name, or a consequence of a replacement for another reason.
type renewal struct {
	path       property.Path
	confidence autoname.Confidence
}

// renewalOf reports whether a change gives a resource's own generated name another suffix.
func (t *tracer) renewalOf(step *preview.Step, change property.Difference) (renewal, bool) {
	was := change.Old.Text()
	if !change.Old.IsSet() { // a diff of inputs has no old value for a name that they have lost
		was = cmp.Or(t.stored(step).Outputs.At(change.Path).Text(), step.Old.ID)
	}
	confidence := autoname.JudgeRenewal(step.New, change.Path, was, change.New.Text())
	// A block that has lost its URN does not show the logical name, from which a name is generated.
	hasNewSuffix := autoname.Stem(was) != "" && autoname.Stem(was) == autoname.Stem(change.New.Text())
	if confidence == 0 && hasNewSuffix && preview.IsStandIn(step.URN) && autoname.IsOwnName(step.New, change.Path) {
		confidence = autoname.Doubtful
	}
	return renewal{change.Path, confidence}, confidence != 0
}

// lostNames returns those of a step's renewals that are a reason for its replacement. The state decides, if it can.
// chosen are the names that only look generated: the state has them intact, so the program has changed them.
func (t *tracer) lostNames(step *preview.Step, c shownChanges) (lost []renewal, chosen []property.Path) {
	entry := t.entries[step]
	// Without a list of what changes from the provider, Pulumi shows the new object, whose name is always new.
	mayBeConsequence := showsNewID(step) || step.ShowsUnchanged && c.hasMoreThanNames()
	// If every input changes, the two kinds of diff look alike.
	mayShowNewObject := step.ShowsUnchanged || entry == nil && c.hasMoreThanNames() && !listsChanges(step)
	for _, name := range c.names {
		switch {
		case entry != nil && t.scanProvesLost(step, name.path):
			name.confidence = autoname.Certain
		case mayBeConsequence:
			continue
		case entry != nil && !autoname.JudgeStored(entry, name.path).IsFaulty():
			if listsChanges(step) {
				chosen = append(chosen, name.path)
			}
			continue
		case mayShowNewObject:
			name.confidence = autoname.Doubtful
		case entry != nil:
			name.confidence = autoname.Certain
		}
		lost = append(lost, name)
	}
	return lost, chosen
}

// scanProvesLost reports whether a scan of the state alone finds that the name at path is lost.
func (t *tracer) scanProvesLost(step *preview.Step, path property.Path) bool {
	f := t.finding(checkid.AutonameMissing, t.stored(step).URN)
	return f.Severity == doctor.Error && isAboutInput(f, path[0].Key)
}

func isAboutInput(f doctor.Finding, key string) bool {
	path, err := property.ParsePath(f.Path)
	return err == nil && path.HasPrefix(property.Keys("inputs", key))
}

// addRenewalCause adds the cause for names that are lost. others are the step's other changes.
func (t *tracer) addRenewalCause(step *preview.Step, names []renewal, others []property.Path) {
	paths := make([]property.Path, len(names))
	for i, name := range names {
		paths[i] = name.path
	}
	cause := t.addNameCause(step, paths)
	if slices.ContainsFunc(names, func(name renewal) bool { return name.confidence != autoname.Certain }) {
		cause.Verdict = Uncertain
		cause.Message = "the resource's name looks newly generated. The state may have lost the old name, " +
			"but the text does not prove that"
		cause.generalMessage = ""
		cause.adviseExactPreview()
	}
	if cause.Verdict == Damage && t.entries[step] == nil {
		cause.Advice = "Put the name back in the state. But if the program itself gives this name, " +
			"for example with a commit's hash, the change is real, and the command changes nothing."
	}
	t.mentionOthers(cause, step, others)
}

// mentionOthers says that a diff has more changes than the one that a cause is about. Any may force a replacement.
func (t *tracer) mentionOthers(cause *Cause, step *preview.Step, others []property.Path) {
	if others == nil {
		return
	}
	changes, _ := t.describe(step, others[:min(len(others), 3)])
	cause.Properties = append(cause.Properties, changes...)
	cause.generalMessage = ""
	cause.Message += ". The diff also changes " + t.pathWords(others) + ", which may force a replacement too"
	if cause.Verdict == Damage {
		cause.Advice = strings.TrimSuffix(cause.Advice, nothingElseChanges) + " Then explain a new preview."
	}
}

// regeneratedInText returns the names for which a diff is evidence of a loss.
func (t *tracer) regeneratedInText(step *preview.Step) []property.Path {
	if t.entries[step] == nil || step.Action != preview.Replace {
		return nil
	}
	var paths []property.Path
	lost, _ := t.lostNames(step, t.sortChanges(step))
	for _, name := range lost {
		if name.confidence == autoname.Certain {
			paths = append(paths, name.path)
		}
	}
	return paths
}
