package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
)

// suspects are the steps that may give a provider's setting its value, where no state says which one does.
type suspects struct {
	updated, renewed []*preview.Step // renewed resources are created or replaced
}

// providerSuspects are the suspects for any provider, those for a Kubernetes provider, and the replaced providers.
type providerSuspects struct {
	all, clusters suspects
	replaced      map[string][]*preview.Step // by package
}

func (s *suspects) add(step *preview.Step) {
	switch step.Action {
	case preview.Update:
		s.updated = append(s.updated, step)
	case preview.Create, preview.Replace:
		s.renewed = append(s.renewed, step)
	default:
	}
}

func findSuspects(p *preview.Preview) providerSuspects {
	found := providerSuspects{replaced: map[string][]*preview.Step{}}
	for _, step := range p.Steps {
		r := step.Resource()
		switch {
		case r.IsProvider() && step.Action == preview.Replace:
			found.replaced[r.Package()] = append(found.replaced[r.Package()], step)
		case r.IsProvider(), r.Package() == "kubernetes", r.URN.IsRoot():
		case isCluster(step):
			found.clusters.add(step)
			found.all.add(step)
		default:
			found.all.add(step)
		}
	}
	return found
}

func isCluster(step *preview.Step) bool {
	return strings.HasSuffix(step.URN.Parts().Type, "Cluster") && !isDataStore(step)
}

// kubernetesService matches the types of managed Kubernetes clusters, among those that hold data.
var kubernetesService = regexp.MustCompile(`(?i:kubernetes|k8s|openshift)|^(rancher2|rke):|` +
	`:(eks|gkeonprem|(edge)?container|(hybrid)?containerservice|containerengine|containerinfra)[/:].*Cluster$|` +
	`:(Eks|Lke|Sks|HybridAks|Gkeonprem\w+|Container\w*|Edgecontainer)Cluster$`)

// isDataStore leaves out Kubernetes clusters, which hold data only through what runs in them.
func isDataStore(step *preview.Step) bool {
	return nature.HoldsData(step.URN) && !kubernetesService.MatchString(step.URN.Parts().Type)
}

// onlySuspect returns the one resource that can give a provider its unknown value, or nil. That is the only cluster
// that changes, for Kubernetes, or else the only resource that changes at all, which takes the summary to show.
func (t *tracer) onlySuspect(provider *preview.Step, s suspects) *preview.Step {
	if len(s.updated)+len(s.renewed) != 1 {
		return nil
	}
	only := slices.Concat(s.updated, s.renewed)[0]
	counted := 1
	if only.Action == preview.Replace {
		counted = 0
	}
	othersChange := t.Summary == nil || t.Summary.Changed > counted
	switch {
	case only.Action == preview.Update && isDataStore(only): // too much is at stake for a guess
		return nil
	case provider.New.Package() == "kubernetes" && isCluster(only), !othersChange:
		return only
	}
	return nil
}

// suspectsOf narrows the suspects to clusters for a Kubernetes provider, if any cluster changes.
func (t *tracer) suspectsOf(provider *preview.Step) suspects {
	found := t.suspects()
	if provider.New.Package() == "kubernetes" && len(found.clusters.updated)+len(found.clusters.renewed) > 0 {
		return found.clusters
	}
	return found.all
}

// traceTextProvider is traceProvider for text.
func (t *tracer) traceTextProvider(step *preview.Step) {
	byOption := t.traceTextOptions(step)
	settings := t.sortShownSettings(step)
	switch {
	case settings.changed != nil:
		t.addShownSettingsCause(step, settings)
	case settings.upstream:
	case settings.sources != nil:
		t.addUnknownSettingCauses(step, settings.unknown, settings.sources)
	case settings.unknown != nil:
		t.blameSuspects(step, settings.unknown)
	case !byOption:
		t.addUnexplainedInText(step)
	}
}

// sortShownSettings is sortSettings for text. Without values, any setting that changes may be an unknown one.
func (t *tracer) sortShownSettings(step *preview.Step) settingChanges {
	changes := step.Changes
	if !t.Form.HasValues() {
		for _, path := range changedKeys(step) {
			changes = append(changes, property.Difference{Path: path})
		}
	}
	var s settingChanges
	var removed []property.Path
	links := t.inputSources(step)
	for _, change := range changes {
		key := change.Path[0].Key
		isHidden := !t.Form.HasValues() || change.New.HoldsUnknown() || isMasked(change.New)
		switch {
		case isInternal(key), key == "id":
		case t.followReplaced(step, links[key]), t.followReplaced(step, t.sourcesOf().sourcesOf(step, change)):
			s.upstream = true
		case isHidden && !anyHas(links[key], preview.Create):
			s.unknown = append(s.unknown, change.Path)
			s.sources = append(s.sources, updatesAmong(links[key])...)
		case !isHidden && !change.New.IsSet():
			removed = append(removed, change.Path)
		default:
			s.changed = append(s.changed, change.Path)
		}
	}
	// With an unknown setting the provider is not consulted, so its defaults are absent without having been removed.
	if s.unknown == nil && !s.upstream {
		s.changed = append(s.changed, removed...)
	}
	return s
}

// addShownSettingsCause blames the settings that the program changes.
func (t *tracer) addShownSettingsCause(step *preview.Step, settings settingChanges) {
	cause := t.addSettingsCause(step, settings.changed)
	if settings.upstream || settings.unknown != nil {
		cause.Verdict = Uncertain
		cause.Message = "the provider's " + t.pathWords(settings.changed) + " changed, and that may be why Pulumi " +
			"replaces it and all of its resources. Another of its settings is unknown during the preview"
	}
}

// blameSuspects explains settings whose value and source the text does not show.
// It gives commands only if no suspect is created or replaced: they would then hide a real move.
func (t *tracer) blameSuspects(provider *preview.Step, settings []property.Path) {
	s := t.suspectsOf(provider)
	isUnknown := slices.ContainsFunc(provider.Changes, func(c property.Difference) bool { return c.New.HoldsUnknown() })
	switch only := t.onlySuspect(provider, s); {
	case only == nil, !isUnknown:
	case only.Action == preview.Update:
		t.addUnknownSettingCauses(provider, settings, s.updated)
		t.doubtSource(only)
		return
	case t.followReplaced(provider, s.renewed):
		return
	}
	changes, names := t.describe(provider, settings)
	cause := Cause{
		Kind:       "provider-config-unknown",
		Verdict:    Uncertain,
		Message:    "the preview does not know the provider's " + names + ", so it plans to replace the provider",
		Properties: changes,
	}
	cause.adviseExactPreview()
	if !isUnknown {
		cause.Message = "the provider's " + names + " changed, or is unknown during the preview. " +
			"The text does not show which"
	}
	if !isUnknown && s.updated == nil {
		cause.Kind = "provider-changed"
	}
	if candidates := suspectWords(s); candidates != "" {
		cause.Message += ". The value may come from " + candidates
	}
	t.addCause(provider, cause)
}

// doubtSource says that a source was inferred.
func (t *tracer) doubtSource(source *preview.Step) {
	const doubt = ". The text does not show where the value comes from, but this is the only likely resource"
	if cause := t.shared[unknownSourceKey(source)]; !strings.HasSuffix(cause.Message, doubt) {
		cause.Message += doubt
	}
}

func suspectWords(s suspects) string {
	const most = 3
	var names []string
	for _, steps := range [][]*preview.Step{s.renewed, s.updated} {
		for _, step := range steps[:min(len(steps), most)] {
			names = append(names, step.URN.Name()+" ("+string(step.Action)+")")
		}
	}
	if len(s.renewed) > most || len(s.updated) > most {
		return "" // so many say nothing
	}
	return strings.Join(names, " or ")
}

// changesProvider reports whether a text shows that a resource gets another provider reference.
func (t *tracer) changesProvider(step *preview.Step) bool {
	was, is := step.Old.Provider, step.New.Provider
	return was != is && was != "" && is != "" || !t.Form.HasValues() && showsKey(step, "provider")
}

// followReplacedProvider makes a step follow the replacement of its provider, and reports whether there is one.
func (t *tracer) followReplacedProvider(step *preview.Step) bool {
	if !t.changesProvider(step) {
		return false
	}
	reference := step.New.Provider
	if reference == "" {
		reference = t.stored(step).Provider
	}
	if reference == "" {
		replaced := t.suspects().replaced[step.New.Package()]
		return len(replaced) == 1 && t.followReplaced(step, replaced)
	}
	urn, _, _ := snapshot.SplitReference(reference)
	provider := t.Step(urn)
	return provider != nil && t.followReplaced(step, []*preview.Step{provider})
}

// traceOtherProvider reports whether a new provider reference may be why a resource is replaced.
func (t *tracer) traceOtherProvider(step *preview.Step) bool {
	if !t.changesProvider(step) {
		return false
	}
	if !t.Form.HasValues() {
		key := "providers of " + step.New.Package()
		t.addToSharedCause(key, step, func() Cause { return t.unseenProviderCause(step) })
		return true
	}
	// Pulumi does not ask a new provider what changes, so a list from the provider shows another reason.
	if len(step.Changes) > 0 && !step.ShowsUnchanged && !showsNewID(step) {
		return false
	}
	was, is := step.Old.Provider, step.New.Provider
	oldURN, _, _ := snapshot.SplitReference(was)
	newURN, _, _ := snapshot.SplitReference(is)
	if oldURN != newURN && !showsNewID(step) && t.sortChanges(step).changed != nil {
		return false
	}
	if t.versionsBetween(oldURN, newURN).exists() && t.showsOwnReason(step) {
		return false
	}
	t.addToSharedCause("provider "+was+"\x00"+is, step, func() Cause { return t.otherProviderCause(was, is) })
	return true
}

// unseenProviderCause is for the resources of a package that get a provider of which the text shows nothing.
func (t *tracer) unseenProviderCause(step *preview.Step) Cause {
	urn, _, _ := snapshot.SplitReference(t.stored(step).Provider)
	if urn == "" {
		urn = preview.StandIn("pulumi:providers:"+step.New.Package(), "provider")
	}
	cause := Cause{
		Kind:    "provider-changed",
		URN:     urn,
		Action:  preview.Same,
		Verdict: Uncertain,
		Message: "the resources get another provider. That replaces them if it has other settings, such as a region. " +
			"A new version of the same provider looks the same in the text, and replaces nothing by itself",
	}
	cause.adviseExactPreview()
	return cause
}
