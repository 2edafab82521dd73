package explain

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// nameRepair returns the fix that mends the names at paths, or false if the state does not hold enough for one.
func (t *tracer) nameRepair(step *preview.Step, paths []property.Path) (suggest.Command, bool) {
	stale := slices.ContainsFunc(paths, func(path property.Path) bool { return staleName(t.Preview, step, path) })
	lost := slices.ContainsFunc(paths, func(path property.Path) bool { return lostName(t.Preview, step, path) })
	fix, check := suggest.Doctor("fix", "--write"), checkid.AutonameMissing
	if stale {
		check = checkid.AutonameStale
		args := []string{"fix", "--include-review", "--only", check}
		if lost { // the true name is only reused once it is listed or annotated too
			args = append(args, "--only", checkid.AutonameMissing, "--only", checkid.AutonameUnlisted)
		}
		fix = suggest.Doctor(append(args, "--urn", string(step.Old.URN), "--write")...)
	}
	f := t.findings()[[2]string{check, string(step.Old.URN)}]
	foundByScan := f.Fix != nil && (f.Fix.Safe || stale) && f.Path == property.Keys("inputs").Join(paths[0]).String()
	fix.NeedsPreview = !foundByScan || len(paths) > 1 || stale && lost
	return fix, !fix.NeedsPreview || canMend(t.stored(step), paths)
}

// canMend reports whether the checks can repair the names at paths, once the preview vouches for them.
func canMend(r *snapshot.Resource, paths []property.Path) bool {
	if !slices.ContainsFunc(paths, func(path property.Path) bool { return !showsName(r, path) }) {
		return true
	}
	// Providers keep a name in many other places. With the preview's evidence, no other entry has a say.
	alone, err := snapshot.Parse([]byte(`{"version":3,"deployment":{"resources":[` + r.Entry.Raw + `]}}`))
	if err != nil {
		return false
	}
	options := doctor.Options{Regenerated: map[string][]string{}}
	for _, path := range paths {
		options.Regenerated[string(r.URN)] = append(options.Regenerated[string(r.URN)], nameKey(r, path))
	}
	return slices.ContainsFunc(guard.Scan(alone, options), func(f doctor.Finding) bool {
		return strings.HasPrefix(f.Check, "autoname-") && f.Fix != nil
	})
}

// showsName covers the usual case: the outputs have the name at the input's path, and the inputs can be edited.
func showsName(r *snapshot.Resource, path property.Path) bool {
	if isObject(r) && (isMasked(r.Inputs.Get("metadata")) || isMasked(r.Inputs.Get("metadata", "annotations"))) {
		return false
	}
	name := r.Outputs.At(path)
	return name.Text() != "" && !name.IsUnknown() || isMasked(r.Outputs.At(path[:1])) || isMasked(name)
}
