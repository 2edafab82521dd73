package explain

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/blang/semver"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A provider's version is not in the steps of its resources. A default provider has it in its name. An explicit one has
// it in its own step, if the preview shows one, and in the state.

// A versionChange is a provider's old and new version. It is zero unless both are known, and differ.
type versionChange struct{ old, new string }

func (v versionChange) exists() bool { return v != versionChange{} }

func (v versionChange) String() string {
	text := "from version " + v.old + " to " + v.new
	was, wasErr := semver.ParseTolerant(v.old)
	if is, err := semver.ParseTolerant(v.new); err == nil && wasErr == nil && is.LT(was) {
		text += " (a downgrade)"
	}
	return text
}

// versionChangeOf returns how the version of a step's provider changes, or its own if it is a provider.
func (t *tracer) versionChangeOf(step *preview.Step) versionChange {
	if step.Old == nil {
		return versionChange{}
	}
	if step.Old.IsProvider() && step.New != nil {
		return t.versionsBetween(step.Old.URN, step.URN)
	}
	was := step.Old.Provider
	if was == "" { // text shows a provider only where it changes, or is explicit
		was = t.stored(step).Provider
	}
	is := was
	if successor := t.renames[step]; successor != nil && successor.New.Provider != "" {
		is = successor.New.Provider
	} else if step.New != nil && step.New.Provider != "" {
		is = step.New.Provider
	}
	oldURN, _, _ := snapshot.SplitReference(was)
	newURN, _, _ := snapshot.SplitReference(is)
	return t.versionsBetween(oldURN, newURN)
}

// versionsBetween compares two providers of one package, which may be one provider before and after the run.
func (t *tracer) versionsBetween(oldURN, newURN snapshot.URN) versionChange {
	key := [2]snapshot.URN{oldURN, newURN}
	change, known := t.versions[key]
	if known || oldURN.Parts().Type != newURN.Parts().Type {
		return change
	}
	var before, after *snapshot.Resource
	if step := t.providerStep(newURN); step != nil {
		after = step.New
		if step.Old != nil && step.Old.URN == oldURN {
			before = step.Old
		}
	}
	if was, is := t.versionOf(oldURN, before), t.versionOf(newURN, after); was != is && was != "" && is != "" {
		change = versionChange{t.mask.Text(was), t.mask.Text(is)}
	}
	t.versions[key] = change
	return change
}

// providerStep returns a provider's step, even one that the preview shows as staying the same, or nil.
func (t *tracer) providerStep(urn snapshot.URN) *preview.Step {
	return cmp.Or(t.Step(urn), t.SameProviders[urn])
}

// defaultVersion matches the version in a default provider's name. What else follows may be the plugin's address.
var defaultVersion = regexp.MustCompile(`^default_(\d+_\d+_\d+)(?:_((?:alpha|beta|rc|dev)(?:_\d+)?)(?:_|$))?`)

// versionOf returns a provider's version, or "". shown is its entry in the preview, and may be nil.
func (t *tracer) versionOf(urn snapshot.URN, shown *snapshot.Resource) string {
	if match := defaultVersion.FindStringSubmatch(urn.Name()); match != nil {
		return strings.ReplaceAll(strings.TrimSuffix(match[1]+"-"+match[2], "-"), "_", ".")
	}
	switch {
	case shown != nil && !shown.Inputs.Get("version").IsUnknown():
		return shown.ProviderVersion()
	case shown == nil && t.state != nil && t.state.Live(urn) != nil:
		return t.state.Live(urn).ProviderVersion()
	}
	return ""
}

// mentionVersions tells, in each cause that does not yet, that the provider of its resource changes its version.
func (t *tracer) mentionVersions() {
	for _, cause := range t.causes {
		if cause.origin != nil {
			cause.mention(t.versionChangeOf(cause.origin))
		}
	}
}

func (c *Cause) mention(change versionChange) {
	if !change.exists() || c.namesVersions {
		return
	}
	remark := ". In the same run, the provider changes " + change.String()
	if c.generalMessage != "" {
		c.generalMessage += remark
	}
	c.Message += remark
	if c.renaming != nil {
		c.renaming.version = change
	}
}

// blameVersion rewrites the cause for a provider that is replaced, where nothing but its version is known to change.
func (t *tracer) blameVersion(cause *Cause, provider snapshot.URN, change versionChange) {
	cause.namesVersions = true
	if t.Form.IsText() { // which does not show that the provider is the reason
		cause.Verdict = Uncertain
	}
	cause.Message = "the provider changes " + change.String() + ", and has Pulumi replace all of its resources. " +
		"Some providers do that for a new version alone"
	cause.Advice = "To keep the resources, stay on version " + change.old + " in the program."
	if t.state != nil && t.state.Live(provider) != nil && t.state.Live(provider).Plugin().HidesVersion() {
		return
	}
	cause.Advice += " Or record the new version in the state, and run explain again."
	cause.Commands = []suggest.Command{
		suggest.Doctor("edit", "provider-version", "--urn", string(provider), "--to", change.new, "--write"),
	}
}
