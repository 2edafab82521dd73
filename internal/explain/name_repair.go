package explain

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// nameRepair returns the fix that repairs the names at paths, or false if the state does not hold enough for one.
// The fix takes the preview as evidence, unless a scan of the state alone finds the same repair.
func (t *tracer) nameRepair(step *preview.Step, paths []property.Path) (suggest.Command, bool) {
	old := t.stored(step)
	stale, lost := false, false
	for _, path := range paths {
		verdict := t.judgeName(step, path)
		stale = stale || verdict.Stale
		lost = lost || verdict.IsLost()
	}
	fix, check := suggest.Doctor("fix", "--write"), checkid.AutonameMissing
	if stale {
		fix, check = staleNameFix(old.URN, lost), checkid.AutonameStale
	}
	f := t.finding(check, old.URN)
	fixApplies := f.Fix != nil && (f.Fix.Safe || stale)
	foundByScan := fixApplies && f.Path == property.Keys("inputs").Join(paths[0]).String()
	severalFaults := len(paths) > 1 || stale && lost
	fix.NeedsPreview = !foundByScan || severalFaults
	isUnseen := t.Form.IsText() && t.entries[step] == nil // the fix itself says so if the entry lacks the name
	return fix, !fix.NeedsPreview || isUnseen || canRepairNames(old, paths)
}

// staleNameFix includes repairs that need review, so it is narrowed to one resource and to the checks of names.
func staleNameFix(urn snapshot.URN, alsoLost bool) suggest.Command {
	args := []string{"fix", "--include-review", "--only", checkid.AutonameStale}
	if alsoLost { // the true name is only reused once it is listed or annotated too
		args = append(args, "--only", checkid.AutonameMissing, "--only", checkid.AutonameUnlisted)
	}
	args = append(args, "--urn", string(urn), "--write")
	return suggest.Doctor(args...)
}

// canRepairNames reports whether the checks can repair the names at paths, given the preview's evidence.
func canRepairNames(r *snapshot.Resource, paths []property.Path) bool {
	if !slices.ContainsFunc(paths, func(path property.Path) bool { return !showsName(r, path) }) {
		return true
	}
	// Providers keep a name in many other places, so ask the checks. With the preview's evidence they need no other
	// entry, and scanning this one alone is fast.
	alone, err := snapshot.Parse([]byte(`{"version":3,"deployment":{"resources":[` + r.Entry.Raw + `]}}`))
	if err != nil {
		return false
	}
	options := doctor.Options{Regenerated: map[string][]string{}}
	for _, path := range paths {
		options.Regenerated[string(r.URN)] = append(options.Regenerated[string(r.URN)], autoname.Key(r, path))
	}
	return slices.ContainsFunc(guard.Scan(alone, options), func(f doctor.Finding) bool {
		return strings.HasPrefix(f.Check, "autoname-") && f.Fix != nil
	})
}

// showsName covers the usual case: the outputs have the name at the input's path, and the inputs can be edited.
func showsName(r *snapshot.Resource, path property.Path) bool {
	metadata := r.Inputs.Get("metadata")
	if autoname.IsKubernetesObject(r) && (isMasked(metadata) || isMasked(r.Inputs.Get("metadata", "annotations"))) {
		return false
	}
	name := r.Outputs.At(path)
	isKnown := name.Text() != "" && !name.IsUnknown()
	return isKnown || isMasked(r.Outputs.At(path[:1])) || isMasked(name)
}
