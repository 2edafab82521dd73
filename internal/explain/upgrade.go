package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// Most providers compare the program's inputs with the stored outputs. A new version can read the same outputs
// differently: it misses a property that the old one did not have, or takes an empty text for a value.
// The preview holds the outputs that it plans, so the two can be compared with no schema.

// traceEqualInputs reports whether the stored outputs explain a replacement for which no input changes.
func (t *tracer) traceEqualInputs(step *preview.Step) bool {
	if !hasEqualInputs(step) {
		return false
	}
	change, faults := t.versionChangeOf(step), outputFaults(step)
	onlyGaps := faults != nil && all(faults, isGap)
	switch {
	case change.exists():
		t.addUpgradeCause(step, change, faults)
	case onlyGaps && t.mayHideVersion(step):
		t.addCause(step, Cause{
			Kind:    "unexplained",
			Verdict: Uncertain,
			Message: "no input changes, but the stored outputs are not as the provider expects, as after an upgrade. " +
				"A preview shows the version of an explicit, parameterized provider only with --show-sames",
			Properties: t.describeOutputs(step, faults),
		}).adviseExactPreview()
	case onlyGaps && all(faults, func(d property.Difference) bool { return isUnstoredDefault(step, d) }):
		t.addDefaultCause(step, faults)
	case onlyGaps && isOwnOutputShape(step, faults):
		t.addOutputsCause(step, faults)
	default:
		return false
	}
	return true
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// hasEqualInputs reports whether a step has reasons, and the input behind each is known to stay the same.
func hasEqualInputs(step *preview.Step) bool {
	return len(step.Reasons) > 0 && len(steadyReasons(step)) == len(step.Reasons)
}

// steadyReasons returns the reasons of a step whose inputs are known to stay the same.
func steadyReasons(step *preview.Step) []property.Path {
	before, after := inputLookup(step.Old), inputLookup(step.New)
	return slices.DeleteFunc(slices.Clone(step.Reasons), func(path property.Path) bool {
		was, is := before(path), after(path)
		isOfEngine := isEngineReason(path, was, is) || path[0].Key == initErrorReason
		return isOfEngine || !isPlain(is) || !all(property.Compare(path, was, is), meansNothing)
	})
}

// allowForVersion says, in the cause of changed inputs, how much may be due to the provider's other version instead.
func (t *tracer) allowForVersion(cause *Cause, step *preview.Step, changed []property.Path) {
	change := t.versionChangeOf(step)
	if !change.exists() || cause.Commands != nil {
		return
	}
	before, after, steady := inputLookup(step.Old), inputLookup(step.New), steadyReasons(step)
	isSteady := map[string]bool{}
	for _, path := range steady {
		isSteady[path.String()] = true
	}
	isSecret := func(path property.Path) bool { return isMasked(before(path)) && isMasked(after(path)) }
	looksTheSame := func(path property.Path) bool { return isSteady[path.String()] || isSecret(path) }
	switch {
	case all(changed, looksTheSame) && slices.ContainsFunc(changed, isSecret):
		cause.Verdict = Uncertain
		cause.Message = "the provider names " + t.pathWords(step.Reasons) + " as what forces a replacement. " +
			"No input is seen to change, but a secret looks the same whether it has changed or not"
		cause.Advice = "If you have changed that secret, give it its old value. " +
			"Otherwise the version is the cause: stay on version " + change.old + " for now."
	case len(steady) > 0:
		cause.Message += ". The provider also names " + t.pathWords(steady) + ", whose inputs stay the same"
		cause.Advice += " That alone may not keep the resource, because of the provider's version: " +
			"run explain again afterwards."
	}
}

// meansNothing reports whether a difference is one between null and nothing, or is in the bridge's own records.
func meansNothing(d property.Difference) bool {
	return !d.Old.IsSet() && !d.New.IsSet() || slices.Contains(d.Path, property.Step{Key: snapshot.Defaults})
}

var unshownValue = property.Parse(strconv.Quote(sig.UnknownStringValue))

// outputFaults returns where, at a step's reasons, the stored outputs differ from what the provider plans.
// Where the preview does not show the plan, that is the input, or else unknown.
func outputFaults(step *preview.Step) []property.Difference {
	var faults []property.Difference
	input := inputLookup(step.New)
	for _, path := range step.Reasons[:min(len(step.Reasons), mostFaults)] {
		stored, planned := step.Old.Outputs.At(path), step.New.Outputs.At(path)
		isShown := !step.New.Outputs.IsEmpty() && !planned.IsUnknown()
		if !isShown {
			planned = input(path)
		}
		if !isShown && !planned.IsSet() {
			faults = append(faults, property.Difference{Path: path, Old: stored, New: unshownValue})
			continue
		}
		for _, d := range property.Compare(path, stored, planned) {
			isComputed := d.New.HoldsUnknown() || !isShown && !d.New.IsSet() && !isZero(d.Old)
			if !meansNothing(d) && !isComputed {
				faults = append(faults, d)
			}
		}
	}
	return faults[:min(len(faults), mostFaults)]
}

// mostFaults bounds the outputs that one cause shows and edits.
const mostFaults = 40

func isZero(v property.Value) bool { return v.IsEmpty() || v.Raw == "0" }

// isGap reports whether an output lacks a value, or has an empty one where none is planned.
// Closing such a gap overwrites nothing that the state knows of the object.
func isGap(d property.Difference) bool {
	return !d.Path[len(d.Path)-1].IsIndex && (!d.Old.IsSet() || isZero(d.Old) && !d.New.IsSet())
}

// isUnstoredDefault reports whether the provider plans a value that neither the program nor the state has.
func isUnstoredDefault(step *preview.Step, d property.Difference) bool {
	return d.New.IsSet() && isPlain(d.New) && !step.New.Inputs.At(d.Path).IsSet()
}

// mayHideVersion reports whether a step's provider may change its version, with no sign of that in the preview.
func (t *tracer) mayHideVersion(step *preview.Step) bool {
	urn, _, _ := snapshot.SplitReference(step.New.Provider)
	if urn == "" || isDefaultProvider(urn) || t.providerStep(urn) != nil {
		return false
	}
	if t.state != nil && t.state.Live(urn) != nil {
		return t.state.Live(urn).Plugin().Parameterized
	}
	return strings.Contains(step.New.Type, ":index/") // as all types of a parameterized Terraform provider do
}

// NeedsSames reports whether a preview of the state's stack shows all changes of version only with --show-sames.
// Pulumi sees no change in an explicit provider of which only the parameter changes.
func NeedsSames(state *snapshot.Snapshot) bool {
	return state != nil && slices.ContainsFunc(state.Resources, func(r *snapshot.Resource) bool {
		return r.IsProvider() && !r.IsDefaultProvider() && r.Plugin().Parameterized
	})
}

func (t *tracer) addUpgradeCause(step *preview.Step, change versionChange, faults []property.Difference) {
	hasOtherValue := !all(faults, isGap)
	faults = withMovedID(step, faults)
	cause := t.addCause(step, Cause{
		Kind:    "provider-upgraded",
		Verdict: Uncertain,
		Message: "the provider changes " + change.String() + ". The inputs that force the replacement are the same " +
			"as before, so the new version reads the stored outputs differently",
		Properties:    t.describeOutputs(step, faults),
		Commands:      t.recordCommands(step, gapRecords(faults)),
		namesVersions: true,
	})
	if faults == nil {
		cause.Message += ". It names " + t.pathWords(step.Reasons) + ", but the preview shows no difference there"
	}
	if faults != nil && !hasOtherValue && fillInAdvice(cause.Commands) == "" {
		cause.Verdict = Damage
	}
	if cause.Commands != nil {
		cause.Advice = "The values on the right are what the new version expects. Check that they are true of the " +
			"object, record them in the state, and run explain again." + fillInAdvice(cause.Commands) +
			" Then update before you refresh: a refresh still runs the old version, and can undo the edits. "
	}
	if hasOtherValue {
		cause.Advice += "Where the outputs have a value of their own, set that in the program. "
	}
	if hasOtherValue || faults == nil {
		cause.Advice += "The provider's upgrade guide may say what it needs. "
	}
	cause.Advice += "Or stay on version " + change.old + " for now."
}

// isOwnOutputShape reports whether the preview shows what the provider expects, and not all of it is the program's.
// An output that lacks only what the program gives is that of an object which has drifted.
func isOwnOutputShape(step *preview.Step, faults []property.Difference) bool {
	isShown := func(d property.Difference) bool { return isPlain(d.New) }
	isGiven := func(d property.Difference) bool { return step.New.Inputs.At(d.Path).IsSet() }
	return all(faults, isShown) && !all(faults, isGiven)
}

// addOutputsCause is for an upgrade that the state has already recorded, so that no version is seen to change.
func (t *tracer) addOutputsCause(step *preview.Step, faults []property.Difference) {
	faults = withMovedID(step, faults)
	t.addCause(step, Cause{
		Kind:    "property-changed",
		Verdict: Uncertain,
		Message: "no input changes, but the stored outputs are not as the provider expects. That happens when the " +
			"state has a new version of the provider, and the resource has not been updated with it yet",
		Properties: t.describeOutputs(step, faults),
		Advice: "The values on the right are what the provider expects. If they are true of the object, " +
			"record them in the state, and run explain again.",
		Commands: t.recordCommands(step, gapRecords(faults)),
	})
}

// withMovedID adds the output id to faults whose repair would otherwise lose it.
func withMovedID(step *preview.Step, faults []property.Difference) []property.Difference {
	if !slices.ContainsFunc(faults, isGap) || !movesID(step) {
		return faults
	}
	return append(faults, property.Difference{Path: property.Keys("id"), New: step.Old.Entry.Get("id")})
}

// movesID reports whether the new version looks for the ID in the output id, and the old one kept it in another.
// Only the raw state delta links the two, and an edit of the outputs drops that: the update would then lose the ID.
func movesID(step *preview.Step) bool {
	if step.Old.Outputs.Get("id").Exists() || !step.New.Outputs.Get("id").Exists() || step.Old.ID == "" {
		return false
	}
	for key, value := range step.Old.Outputs.Members() {
		if strings.HasSuffix(key, "Id") && value.Text() == step.Old.ID && !step.New.Outputs.Get(key).Exists() {
			return true
		}
	}
	return false
}

// addDefaultCause is for a provider that puts its defaults in the planned outputs, and not in the inputs.
func (t *tracer) addDefaultCause(step *preview.Step, faults []property.Difference) {
	faults = withMovedID(step, faults)
	t.addCause(step, Cause{
		Kind:    "property-changed",
		Verdict: Real,
		Message: "the provider now gives " + t.pathWords(step.Reasons) + " a value, and that forces a replacement. " +
			"The program does not set it: it is the provider's new default",
		Properties: t.describeOutputs(step, faults),
		Advice:     newDefault.advice,
		Commands:   t.recordCommands(step, gapRecords(faults)),
	})
}

func gapRecords(faults []property.Difference) []record {
	var records []record
	for _, d := range faults {
		if isGap(d) {
			records = append(records, record{outputsPath(d.Path), d.New})
		}
	}
	return records
}

func (t *tracer) describeOutputs(step *preview.Step, faults []property.Difference) []PropertyChange {
	var changes []PropertyChange
	for _, d := range faults {
		change := t.render(step, d)
		change.Path = t.mask.Path(outputsPath(d.Path))
		changes = append(changes, change)
	}
	return changes
}
