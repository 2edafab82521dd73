package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var autonameMissing = Check{
	ID: checkid.AutonameMissing, Severity: Error,
	Summary: "a generated name is in the outputs but gone from the inputs",
	Meaning: "A provider makes up a name once and finds it again only in the resource's inputs. This resource's inputs have lost it. " +
		"It is an error where the evidence is strong, and a warning where the name does not look generated, as under a naming pattern or an alias.",
	Effect: "The next `pulumi up` makes up a new name and replaces the resource. A refresh does not help.",
	Advice: "Copy the name back into the inputs with `stack-doctor fix`. To settle a doubtful case, pass the output of `pulumi preview --json` with `--preview`.",
	run:    reportMissingNames,
}

var autonameUnlisted = Check{
	ID: checkid.AutonameUnlisted, Severity: Error,
	Summary: "a generated name is in the inputs but not listed in __defaults",
	Meaning: "A bridged provider lists the inputs that it filled in under `__defaults`. A refresh or an import can drop a name from that list. " +
		"It is a warning where the provider may make up a new name, a note where it is known not to, and an error only if a preview shows that it will.",
	Effect: "Old bridges, and some fields on any bridge, then make up a new name and replace the resource.",
	Advice: "If the preview replaces it, list the name with `stack-doctor fix --include-review`. That is harmless if the program sets the name.",
	run:    reportUnlistedNames,
}

var autonameStale = Check{
	ID: checkid.AutonameStale, Severity: Warning,
	Summary: "the inputs hold another generated name than the outputs",
	Meaning: "An update with `--target` or `ignoreChanges` saved a new generated name without renaming the object. The output is the true one.",
	Effect:  "The next `pulumi up` reuses the name in the inputs, and so may replace the resource.",
	Advice:  "Check that the cloud has the name in the outputs, then run `stack-doctor fix --include-review`.",
	run:     reportStaleNames,
}

func reportMissingNames(p *pass) {
	for _, a := range p.autonames() {
		if a.input.IsSet() {
			p.reportLostAnnotation(a)
			continue
		}
		strong, lost := p.judge(a)
		if !lost {
			continue
		}
		path := a.inputPath()
		f := Finding{
			Message: fmt.Sprintf("%s is missing, and the object is named %s (evidence: %s)%s",
				path, p.mask.Value(path, a.output, a.resource), a.evidence(), p.followers(a.resource)),
		}
		if edits := a.restore(); edits != nil {
			f.Fix = newFix(strong, "copy the name from the outputs into "+path.String()+a.companions(), edits...)
		}
		switch {
		case !strong:
			f.Severity, f.Cause = Warning, "a name that may be generated is in the outputs but not in the inputs"
			f.Effect = "Unless the program sets this name, the next `pulumi up` makes up a new one and replaces the resource."
			f.Advice = "The evidence is not conclusive. Pass the output of `pulumi preview --json` with `--preview` to settle it."
		case f.Fix == nil:
			f.Advice = "The annotations are a secret, so they cannot be edited. Set this name in the program."
		case a.family == helm:
			f.Effect = "Without the release's name the provider fails or installs a new release. A refresh does not help."
		}
		p.report(place{resource: a.resource, path: path}, f)
	}
}

func (p *pass) reportLostAnnotation(a *nameField) {
	if a.family != kubernetes || !a.annotated && !a.previewed || a.input.Raw != a.output.Raw {
		return
	}
	r := a.resource
	annotations := r.Inputs.Get("metadata", "annotations")
	// An object that was imported keeps the annotation of whoever named it, so the live one alone is weak evidence.
	strong := a.recorded || a.previewed
	if annotations.IsSecret() || r.At(annotationPath).Exists() || !strong && (!a.shaped || r.Outputs.Get(snapshot.InputsCopy).Exists()) {
		return
	}
	f := Finding{
		Cause:   "a generated Kubernetes name has lost the annotation that marks it",
		Message: fmt.Sprintf("%s is missing, so the provider does not reuse the name (evidence: %s)%s", annotationPath, a.evidence(), p.followers(r)),
		Fix:     newFix(strong, "put the annotation back", snapshot.SetText(r, annotationPath, "true")),
	}
	if !strong {
		f.Severity = Warning
	}
	p.report(place{resource: r, path: annotationPath}, f)
}

func reportUnlistedNames(p *pass) {
	for _, a := range p.autonames() {
		r := a.resource
		if a.family != bridged || !a.input.IsSet() || !r.Inputs.Get(snapshot.Defaults).IsArray() || a.listed() || !a.holdsGenerated() || p.setByProgram(a) {
			continue
		}
		f := Finding{
			Severity: Warning,
			Message: fmt.Sprintf("%s is %s, but __defaults does not list it (evidence: %s)",
				a.inputPath(), p.mask.Value(a.inputPath(), a.input, r), a.evidence()),
			Fix: newFix(a.previewed, "list "+a.field.Input+" in inputs.__defaults", a.list()...),
		}
		switch {
		case a.previewed:
			f.Severity, f.Effect = Error, autonameMissing.Effect
		case a.catalogued && !a.field.NeedsListing && p.reusesUnlisted(r):
			f.Severity, f.Effect = Note, "Nothing: this version of the provider keeps the name all the same."
		}
		if f.Severity > Note {
			f.Message += p.followers(r)
		}
		p.report(place{resource: r, path: a.inputPath()}, f)
	}
}

func (p *pass) reusesUnlisted(r *snapshot.Resource) bool {
	// Only bridges that are years newer than the fault write the delta.
	return r.Outputs.Get(snapshot.RawStateDelta).Exists() || catalog.ReusesUnlisted(r.Package(), p.providerVersion(r))
}

// setByProgram reports whether the input is computed from another resource, so is no generated name of its own.
func (p *pass) setByProgram(a *nameField) bool {
	if a.previewed {
		return false
	}
	return slices.ContainsFunc(a.resource.Links, func(link snapshot.Link) bool {
		return link.Kind == snapshot.PropertyLink && link.Key == a.field.Input
	}) || !a.catalogued && p.namesAnother(a)
}

func reportStaleNames(p *pass) {
	for _, a := range p.autonames() {
		stored := a.input.Reveal().Text()
		differs := stored != "" && a.name != "" && !sameName(stored, a.name)
		if !differs || !a.shaped && !a.previewed || !a.holdsGenerated() || p.setByProgram(a) {
			continue
		}
		path, r := a.inputPath(), a.resource
		f := Finding{Message: fmt.Sprintf("%s is %s, but the object is named %s (evidence: %s)%s",
			path, p.mask.Value(path, a.input, r), p.mask.Value(path, a.output, r), a.evidence(), p.followers(r))}
		// A readable output must not take the place of a secret.
		if a.output.IsSecret() || !a.input.IsSecret() {
			f.Fix = newFix(review, "copy the name from the outputs into "+path.String(), snapshot.Set(r, path, a.output.Raw))
		}
		p.report(place{resource: r, path: path}, f)
	}
}

// sameName allows for a cloud that changes the letter case, or answers with the whole path.
func sameName(input, output string) bool {
	if input == output {
		return true
	}
	input, output = strings.ToLower(input), strings.ToLower(output)
	return input == output || strings.HasSuffix(output, "/"+input) || strings.HasSuffix(input, "/"+output)
}

func (e *evidence) providerVersion(r *snapshot.Resource) string {
	if provider := e.Provider(r.Provider); provider != nil {
		return versionOf(provider)
	}
	return ""
}

func versionOf(provider *snapshot.Resource) string {
	for _, version := range []property.Value{provider.Inputs.Get("version"), provider.Inputs.Get("__internal", "version")} {
		if version.Text() != "" {
			return strings.TrimPrefix(version.Text(), "v")
		}
	}
	return ""
}
