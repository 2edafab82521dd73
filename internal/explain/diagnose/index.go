package diagnose

import (
	"slices"
	"strings"
	"sync"

	"github.com/blang/semver"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/fixes"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

// An index spares each of many messages a pass over the state or the run. Each part is built when it is first needed,
// and is empty without a state.
type index struct {
	findings        func() []doctor.Finding
	refusals        func() []doctor.Finding // those for which Pulumi refuses the state
	findingsByCheck func() map[string][]doctor.Finding
	// storedCredentials has the first finding on each provider's credentials.
	storedCredentials func() map[snapshot.URN]*doctor.Finding
	// hasLostName is true of the resources whose lost name has a safe fix.
	hasLostName func() map[snapshot.URN]bool

	byType func() map[string][]*snapshot.Resource
	// byName has the managed entries, by their objects' IDs and names.
	byName func() map[string][]*snapshot.Resource
	// byPlugin has the providers, by their plugins' names and versions.
	byPlugin      func() map[[2]string][]*snapshot.Resource
	secretHolders func() []*snapshot.Resource
	imported      func() []*snapshot.Resource
	// hasProtectedUser is true of the providers that have one.
	hasProtectedUser func() map[*snapshot.Resource]bool

	// newestVersions has, by a provider's type, the newest version that the state or the run shows.
	newestVersions func() map[string]semver.Version
	renamedFrom    func() map[snapshot.URN]snapshot.URN
	steps          map[*preview.Preview]map[preview.Action][]*preview.Step
}

func newIndex(run *preview.Preview, evidence Evidence) *index {
	var entries []*snapshot.Resource
	if evidence.State != nil {
		entries = evidence.State.Resources
	}
	x := &index{steps: map[*preview.Preview]map[preview.Action][]*preview.Step{}}
	x.indexFindings(evidence)
	x.byType = sync.OnceValue(func() map[string][]*snapshot.Resource {
		return groupBy(entries, func(r *snapshot.Resource) string { return r.Type })
	})
	x.byName = sync.OnceValue(func() map[string][]*snapshot.Resource { return indexNames(entries) })
	x.byPlugin = sync.OnceValue(func() map[[2]string][]*snapshot.Resource {
		return groupBy(filter(entries, (*snapshot.Resource).IsProvider), func(r *snapshot.Resource) [2]string {
			return [2]string{r.Plugin().Name, r.Plugin().Version}
		})
	})
	x.secretHolders = sync.OnceValue(func() []*snapshot.Resource {
		return filter(entries, func(r *snapshot.Resource) bool { return r.Entry.HoldsSecret() })
	})
	x.imported = sync.OnceValue(func() []*snapshot.Resource {
		return filter(entries, func(r *snapshot.Resource) bool { return r.Entry.Get("importID").IsSet() })
	})
	x.hasProtectedUser = sync.OnceValue(func() map[*snapshot.Resource]bool {
		found := map[*snapshot.Resource]bool{}
		for _, r := range filter(entries, func(r *snapshot.Resource) bool { return r.Protect }) {
			found[evidence.State.Provider(r.Provider)] = true
		}
		return found
	})
	x.newestVersions = sync.OnceValue(func() map[string]semver.Version { return findNewest(entries, run) })
	x.renamedFrom = sync.OnceValue(func() map[snapshot.URN]snapshot.URN {
		old := map[snapshot.URN]snapshot.URN{}
		for _, cause := range evidence.Traced {
			if urn := cause.RenamedTo(); urn != "" {
				old[urn] = cause.URN
			}
		}
		return old
	})
	return x
}

func (x *index) indexFindings(evidence Evidence) {
	x.findings = sync.OnceValue(func() []doctor.Finding {
		if evidence.State == nil {
			return nil
		}
		return guard.Scan(evidence.State, evidence.Scan)
	})
	x.refusals = sync.OnceValue(func() []doctor.Finding {
		checks := groupBy(doctor.Checks(), func(c doctor.Check) string { return c.ID })
		return filter(x.findings(), func(f doctor.Finding) bool {
			return f.Severity == doctor.Error && checks[f.Check][0].Refused
		})
	})
	x.findingsByCheck = sync.OnceValue(func() map[string][]doctor.Finding {
		return groupBy(x.findings(), func(f doctor.Finding) string { return f.Check })
	})
	x.storedCredentials = sync.OnceValue(func() map[snapshot.URN]*doctor.Finding {
		first := map[snapshot.URN]*doctor.Finding{}
		for _, f := range slices.Backward(x.findingsByCheck()[checkid.ProviderCredentials]) {
			first[snapshot.URN(f.URN)] = &f
		}
		return first
	})
	x.hasLostName = sync.OnceValue(func() map[snapshot.URN]bool {
		lost := map[snapshot.URN]bool{}
		for _, f := range filter(x.findingsByCheck()[checkid.AutonameMissing], fixes.Choice{}.Picks) {
			lost[snapshot.URN(f.URN)] = true
		}
		return lost
	})
}

func findNewest(entries []*snapshot.Resource, run *preview.Preview) map[string]semver.Version {
	newest := map[string]semver.Version{}
	for _, r := range slices.Concat(entries, explain.EntriesOf(run)) {
		if r == nil || !r.IsProvider() {
			continue
		}
		if version, err := semver.ParseTolerant(r.ProviderVersion()); err == nil && version.GT(newest[r.Type]) {
			newest[r.Type] = version
		}
	}
	return newest
}

func groupBy[Item any, Key comparable](items []Item, keyOf func(Item) Key) map[Key][]Item {
	groups := map[Key][]Item{}
	for _, item := range items {
		groups[keyOf(item)] = append(groups[keyOf(item)], item)
	}
	return groups
}

// filter returns the items that pass a test, or nil.
func filter[Item any](items []Item, test func(Item) bool) (passed []Item) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		}
	}
	return passed
}

func indexNames(entries []*snapshot.Resource) map[string][]*snapshot.Resource {
	byName := map[string][]*snapshot.Resource{}
	for _, r := range filter(entries, (*snapshot.Resource).IsManaged) {
		for _, name := range append(autoname.NamesOf(r), r.ID) {
			if named := byName[name]; name != "" && (named == nil || named[len(named)-1] != r) {
				byName[name] = append(named, r)
			}
		}
	}
	return byName
}

// stepsOf returns the steps of a run that have an object, by action.
func (x *index) stepsOf(run *preview.Preview) map[preview.Action][]*preview.Step {
	if x.steps[run] == nil {
		managed := filter(run.Steps, func(step *preview.Step) bool { return step.Resource().IsManaged() })
		x.steps[run] = groupBy(managed, func(step *preview.Step) preview.Action { return step.Action })
	}
	return x.steps[run]
}

// loadersOf returns the dynamic resources whose stored code, if it is no secret, names a module.
func (x *index) loadersOf(module string) []*snapshot.Resource {
	return filter(x.byType()["pulumi-nodejs:dynamic:Resource"], func(r *snapshot.Resource) bool {
		return module != "" && strings.Contains(r.Outputs.Get("__provider").Text(), module)
	})
}
